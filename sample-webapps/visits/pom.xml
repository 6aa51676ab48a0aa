<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.berth</groupId>
    <artifactId>sample-webapps</artifactId>
    <version>0.8.1</version>
  </parent>
  <artifactId>visits</artifactId>
  <packaging>war</packaging>

  <dependencies>
    <dependency>
      <groupId>dev.berth</groupId>
      <artifactId>counter</artifactId>
      <version>${project.version}</version>
      <!-- Not bundled: the shared loader supplies it from lib/. -->
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
