<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.bobbin</groupId>
    <artifactId>bobbin-hadoop-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../cnf/hadoop/pom.xml</relativePath>
  </parent>

  <artifactId>bobbin-hadoop-resourcemanager</artifactId>
  <name>Bobbin: The ResourceManager's RPC</name>
  <description>The ResourceManager's side of Hadoop's protocols, as a fragment of the hadoop bundle.</description>

  <properties>
    <!-- The longest unit tests of the build. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-hadoop</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-resourcemanager</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.bobbin</groupId>
      <artifactId>bobbin-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>soak</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <!-- Of damage to each of Hadoop's stores. -->
                <rounds>300</rounds>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
