<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1">
  <!-- Change the greeting and save: Berth starts a new generation and unloads the old one. -->
  <context-param>
    <param-name>greeting</param-name>
    <param-value>Hello</param-value>
  </context-param>
</web-app>
