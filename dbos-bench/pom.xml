<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.dbos4j</groupId>
    <artifactId>dbos-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>dbos-bench</artifactId>
  <name>dbos-bench</name>
  <description>Benchmarks, alone and beside other libraries. Not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <bench.args/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.dbos4j</groupId>
      <artifactId>dbos-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.dbos4j</groupId>
      <artifactId>dbos-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.dbos4j</groupId>
      <artifactId>dbos-console</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.dbos</groupId>
      <artifactId>transact</artifactId>
      <version>1.1.0-m6</version>
    </dependency>
    <dependency>
      <groupId>com.github.kagkarlsson</groupId>
      <artifactId>db-scheduler</artifactId>
      <version>16.12.0</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>bench</id>
      <build>
        <plugins>
          <!-- Leaves the class path in a file, for runs without Maven. -->
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/classpath.txt</outputFile>
                  <includeScope>runtime</includeScope>
                  <regenerateFile>true</regenerateFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <workingDirectory>${maven.multiModuleProjectDirectory}</workingDirectory>
                  <commandlineArgs>-cp %classpath org.dbos4j.bench.Bench ${bench.args}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
