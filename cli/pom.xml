<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickwell</groupId>
    <artifactId>tickwell-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tickwell-cli</artifactId>
  <description>The tickwell command and the distribution.</description>

  <dependencies>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-bench</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
