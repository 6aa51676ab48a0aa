<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>download</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>../berth</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>target/berth.jar</source>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <!-- Nothing else of conf/, where a checkout that has served may have users and passwords. -->
        <include>conf/berth.properties</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/*</include>
      </includes>
    </fileSet>
    <fileSet>
      <!-- The launcher rehearses with it, to make the class-data archive. -->
      <directory>../sample-webapps/hello/target</directory>
      <outputDirectory>samples</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
      <includes>
        <include>hello.war</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
