<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bobbin</groupId>
    <artifactId>bobbin</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>bobbin-scheduler-backfill</artifactId>
  <name>Bobbin: backfill scheduler</name>
  <description>Holds room for the first in line, and lends it to work that will end in time.</description>

  <dependencies>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
