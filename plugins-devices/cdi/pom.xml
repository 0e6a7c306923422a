<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bobbin</groupId>
    <artifactId>bobbin</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>bobbin-device-cdi</artifactId>
  <name>Bobbin: CDI devices</name>
  <description>Offers the devices in vendors' files for the Container Device Interface.</description>

  <dependencies>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-api</artifactId>
    </dependency>
    <dependency>
      <!-- Copied into the bundle, and private to it; see bnd.bnd. -->
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
