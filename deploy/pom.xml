<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickwell</groupId>
    <artifactId>tickwell-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tickwell-deploy</artifactId>
  <description>Container files, and their tests.</description>

  <dependencies>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-it-tests</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <tickwell.root>${maven.multiModuleProjectDirectory}</tickwell.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
