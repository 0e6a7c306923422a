<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bobbin</groupId>
    <artifactId>bobbin-hadoop-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../cnf/hadoop/pom.xml</relativePath>
  </parent>

  <artifactId>bobbin-hadoop</artifactId>
  <name>Bobbin: Hadoop protocols</name>
  <description>Hadoop's RPC, tokens, file systems and log format.</description>

  <dependencies>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <?m2e execute onConfiguration?>
            <id>nested-jars</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>provided</includeScope>
              <excludeGroupIds>org.osgi,org.jspecify</excludeGroupIds>
              <excludeArtifactIds>hadoop-annotations</excludeArtifactIds>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
