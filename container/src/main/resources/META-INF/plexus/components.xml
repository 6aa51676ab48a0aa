<?xml version="1.0" encoding="UTF-8"?>
<!-- For berth dev, which gives Maven this jar as an extension. Maven 3.8 cannot read annotations in Java 17's classes. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>berth</role-hint>
      <implementation>dev.berth.tool.dev.project.LayoutExtension</implementation>
      <requirements>
        <requirement>
          <role>org.apache.maven.project.ProjectDependenciesResolver</role>
          <field-name>resolver</field-name>
        </requirement>
        <requirement>
          <role>org.eclipse.aether.RepositorySystem</role>
          <field-name>repositories</field-name>
        </requirement>
      </requirements>
    </component>
  </components>
</component-set>
