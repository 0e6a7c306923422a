<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- Not a child of Bobbin's pom, whose managed versions would displace the ones that Hadoop and Spark ask for. -->
  <groupId>dev.bobbin.stock</groupId>
  <artifactId>stock</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Unmodified Apache software for the product tests. Each module writes target/classpath.</description>

  <modules>
    <module>server</module>
    <module>client</module>
    <module>dshell</module>
    <module>spark</module>
    <module>tez</module>
    <module>hdfs</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <hadoop.version>3.5.0</hadoop.version>
    <!-- For distributed shell and the examples, so that an older client is tested too. -->
    <older.hadoop.version>3.4.2</older.hadoop.version>
    <site.hadoop.version>3.3.6</site.hadoop.version>
    <hive.version>4.0.1</hive.version>
    <spark.version>4.3.0</spark.version>
    <tez.version>0.10.5</tez.version>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- There is nothing to format, but "mvn spotless:apply" fails in a module that does not know the plugin. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Large downloads that only soaks need. -->
    <profile>
      <id>soak</id>
      <modules>
        <module>site</module>
        <module>kms</module>
        <module>hive</module>
      </modules>
    </profile>
  </profiles>
</project>
