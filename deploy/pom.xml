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
  </dependencies>
</project>
