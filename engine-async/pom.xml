<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>omnigraph</groupId>
    <artifactId>omnigraph-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>omnigraph-engine-async</artifactId>

  <dependencies>
    <dependency>
      <groupId>omnigraph</groupId>
      <artifactId>omnigraph-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>omnigraph</groupId>
      <artifactId>omnigraph-admission</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>omnigraph</groupId>
      <artifactId>omnigraph-policy</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-format</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.smallrye.reactive</groupId>
      <artifactId>mutiny</artifactId>
    </dependency>
  </dependencies>
</project>
