<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.shortlist</groupId>
    <artifactId>shortlist</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>shortlist-campaign</artifactId>
  <description>Selection: turns a run into a list.</description>
  <dependencies>
    <dependency>
      <groupId>dev.shortlist</groupId>
      <artifactId>shortlist-scoring-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.shortlist</groupId>
      <artifactId>shortlist-models</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.shortlist</groupId>
      <artifactId>shortlist-scoring-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
