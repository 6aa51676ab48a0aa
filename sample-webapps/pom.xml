<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.berth</groupId>
    <artifactId>berth-parent</artifactId>
    <version>0.8.1</version>
  </parent>
  <artifactId>sample-webapps</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>ROOT</module>
    <module>hello</module>
    <module>greeter-1</module>
    <module>greeter-2</module>
    <module>old-greeting</module>
    <module>new-greeting</module>
    <module>counter</module>
    <module>visits</module>
    <module>leaky</module>
  </modules>

  <properties>
    <!-- The samples are laid out here as a home, from which the launcher copies them. -->
    <samples.home>${project.basedir}/../target/home</samples.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-war-plugin</artifactId>
          <configuration>
            <webappDirectory>${samples.home}/deploy/${project.artifactId}</webappDirectory>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
