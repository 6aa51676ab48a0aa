<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.berth</groupId>
    <artifactId>sample-webapps</artifactId>
    <version>0.8.1</version>
  </parent>
  <artifactId>new-greeting</artifactId>
  <packaging>war</packaging>

  <dependencies>
    <dependency>
      <groupId>dev.berth</groupId>
      <artifactId>greeter-2</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
