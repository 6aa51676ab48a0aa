package dev.berth.feature.tomcat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tomcat's rewrite rules and stock filters, for which the jar holds only some of Tomcat's classes. */
class RewriteAndFiltersIT {
    private static final String RULES = """
            \ufeff# Saved on Windows.
            RewriteMap lower int:tolower
            RewriteRule ^/item/(.+)$ /show/item?id=${lower:$1} [QSA,L]
            RewriteRule ^/old/(.*)$ /show/$1 [R=301,L]
            RewriteRule ^/secret - [F]
            RewriteRule ^/app.js$ - [T=text/x-script,L]
            RewriteRule ^/open$ /admin/a.txt [L]
            RewriteRule ^/private$ /WEB-INF/rewrite.config [L]
            RewriteRule ^/out$ /../other/version [L]
            RewriteRule ^/loop(.*)$ /loop$1 [N]
            RewriteRule ^/pass/(.*)$ /show/$1 [L]
            RewriteCond %{REQUEST_PATH} !-f
            RewriteRule ^/.*$ /index.html
            """.replace("\n", "\r\n");

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        TestApp app = new TestApp()
                .webXml("""
                        <security-constraint><web-resource-collection><web-resource-name>admin</web-resource-name>
                        <url-pattern>/admin/*</url-pattern></web-resource-collection><auth-constraint/></security-constraint>""")
                .file(
                        "META-INF/context.xml",
                        "<Context><Valve className='org.apache.catalina.valves.rewrite.RewriteValve'/></Context>")
                .file("WEB-INF/rewrite.config", RULES)
                .file("index.html", "app")
                .file("app.js", "script")
                .file("admin/a.txt", "secret")
                .servlet("Show", "/show/*", "out.print(request.getPathInfo() + \" \" + request.getQueryString());");
        berth = new Berth(home).drop("my shop", app).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            orders/7, 200, app
            app.js, 200, script
            item/TEA?page=2, 200, /item id=tea&page=2
            pass/a;v=1, 200, /a null
            pass/a%3Fb%2525, 200, /a?b%25 null
            secret, 403,
            open, 403,
            private, 404,
            out, 400,
            loop, 500,
            """)
    void rulesApplyBeforeTheRequestIsMappedAndGuarded(String path, int status, String content) {
        HttpTester.Response response = RawHttp.get(berth, "/my%20shop/" + path);

        assertThat(response.getStatus()).isEqualTo(status);
        assertThat(status == 200 ? response.getContent() : null).isEqualTo(content);
    }

    @Test
    void aRuleGivesAFileItsType() {
        assertThat(RawHttp.get(berth, "/my%20shop/app.js").get("Content-Type")).isEqualTo("text/x-script");
    }

    @Test
    void anAddressValveDecidesBeforeAnyRule() throws IOException {
        String valve =
                "<Context><Valve className='org.apache.catalina.valves.RemoteAddrValve' allow='10.*'/></Context>";
        berth.drop(
                "inner",
                TestApp.version("v1").file("META-INF/context.xml", valve).file("WEB-INF/rewrite.config", RULES));

        berth.awaitLog("inner#1 serving");
        assertThat(RawHttp.get(berth, "/inner/old/a").getStatus()).isEqualTo(403);
    }

    @Test
    void aRedirectStaysWithinTheAppAndKeepsTheQuery() {
        HttpTester.Response response = RawHttp.get(berth, "/my%20shop/old/a%20b?x=1");

        assertThat(response.getStatus() + " " + response.get("Location")).isEqualTo("301 /my%20shop/show/a%20b?x=1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Cors                 | cors.allowed.origins | *                      | Access-Control-Allow-Origin: *
            HttpHeaderSecurity   | hstsEnabled          | false                  | X-Frame-Options: DENY
            Expires              | ExpiresDefault       | access plus 10 minutes | max-age=
            SetCharacterEncoding | encoding             | UTF-16                 | UTF-16 false
            RemoteAddr           | allow                | 10.*                   | HTTP/1.1 403
            RemoteCIDR           | deny                 | 127.0.0.0/8            | HTTP/1.1 403
            RemoteIp             | protocolHeader       | X-Forwarded-Proto      | null true
            RateLimit            | exposeHeaders        | true                   | RateLimit-Policy
            """)
    void aStockFilterWorksAndLetsTheAppUnload(String filter, String key, String value, String shown)
            throws IOException {
        TestApp app = TestApp.version("v1")
                .servlet("Show", "/show", "out.print(request.getCharacterEncoding() + \" \" + request.isSecure());")
                .webXml("""
                        <filter><filter-name>f</filter-name><filter-class>org.apache.catalina.filters.%sFilter</filter-class>
                        <init-param><param-name>%s</param-name><param-value>%s</param-value></init-param></filter>
                        <filter-mapping><filter-name>f</filter-name><url-pattern>/show</url-pattern></filter-mapping>""".formatted(filter, key, value));
        berth.drop(filter, app).awaitText("/" + filter + "/version", "v1");

        HttpTester.Response response =
                RawHttp.get(berth, "/" + filter + "/show", "Origin: http://ui.test", "X-Forwarded-Proto: https");

        assertThat(response + response.getContent()).contains(shown);
        berth.drop(filter, TestApp.version("v2")).awaitLog(filter + "#1 unloaded");
    }
}
