<?xml version="1.0" encoding="UTF-8"?>
<!-- Hadoop's properties mean here what they mean to Hadoop. docs/configuration.md has the rest. -->
<configuration>
  <!-- RPC callers are taken at their word. Before you name another host, read docs/security.md. -->
  <property>
    <name>yarn.resourcemanager.hostname</name>
    <value>localhost</value>
  </property>
  <property>
    <name>yarn.nodemanager.hostname</name>
    <value>localhost</value>
  </property>
  <!-- On loopback, the accounts that are served besides the daemon's and the containers'; * for all. -->
  <property>
    <name>bobbin.loopback.allowed-users</name>
    <value>root</value>
  </property>
  <property>
    <name>yarn.resourcemanager.scheduler.class</name>
    <value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler</value>
  </property>
  <property>
    <name>yarn.nodemanager.aux-services</name>
    <value>mapreduce_shuffle</value>
  </property>
  <property>
    <name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name>
    <value>org.apache.hadoop.mapred.ShuffleHandler</value>
  </property>
  <!-- A JVM reserves far more address space than the default ratio allows a small container. -->
  <property>
    <name>yarn.nodemanager.vmem-check-enabled</name>
    <value>false</value>
  </property>
</configuration>
