<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.dbos4j</groupId>
    <artifactId>dbos-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>dbos-bom</artifactId>
  <packaging>pom</packaging>
  <name>dbos-bom</name>
  <description>Aligns the versions of the dbos4j modules.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.dbos4j</groupId>
        <artifactId>dbos-console</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dbos4j</groupId>
        <artifactId>dbos-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dbos4j</groupId>
        <artifactId>dbos-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dbos4j</groupId>
        <artifactId>dbos-opentelemetry</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dbos4j</groupId>
        <artifactId>dbos-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.dbos4j</groupId>
        <artifactId>dbos-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Removes the parent, so that its third-party versions do not reach users. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <dependencyManagement>keep</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
