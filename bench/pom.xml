<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickwell</groupId>
    <artifactId>tickwell-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tickwell-bench</artifactId>
  <description>Workloads that load a cluster and measure it.</description>

  <dependencies>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
