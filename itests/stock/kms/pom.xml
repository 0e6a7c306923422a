<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bobbin.stock</groupId>
    <artifactId>stock</artifactId>
    <version>1</version>
  </parent>

  <artifactId>stock-kms</artifactId>
  <packaging>pom</packaging>
  <description>Hadoop's key management server.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${site.hadoop.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-kms</artifactId>
      <version>${site.hadoop.version}</version>
    </dependency>
  </dependencies>
</project>
