<?xml version="1.0" encoding="UTF-8"?>
<allocations>
  <queue name="default"/>
</allocations>
