<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1">
  <!-- Never, so that the stored sessions are good on any date. -->
  <session-config><session-timeout>0</session-timeout></session-config>
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>private</web-resource-name><url-pattern>/private/*</url-pattern>
    </web-resource-collection>
    <auth-constraint><role-name>staff</role-name></auth-constraint>
  </security-constraint>
  <security-role><role-name>staff</role-name></security-role>
  <login-config>
    <auth-method>FORM</auth-method>
    <form-login-config>
      <form-login-page>/login.html</form-login-page><form-error-page>/error.html</form-error-page>
    </form-login-config>
  </login-config>
</web-app>
