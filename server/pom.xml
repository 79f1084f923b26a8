<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickwell</groupId>
    <artifactId>tickwell-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tickwell-server</artifactId>
  <description>A node of the cluster.</description>

  <dependencies>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-raft-statemachine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-wheel</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickwell</groupId>
      <artifactId>tickwell-cron</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-metrics-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-services</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-inprocess</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java-util</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
