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

  <artifactId>omnigraph-bench</artifactId>

  <dependencies>
    <dependency>
      <groupId>omnigraph</groupId>
      <artifactId>omnigraph-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For the proxy that delays a store. -->
    <dependency>
      <groupId>omnigraph</groupId>
      <artifactId>omnigraph-storage</artifactId>
      <type>test-jar</type>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
