package dev.berth.feature.tomcat;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test is a listed proxy, so that it can speak for clients at other addresses. */
@Timeout(300)
class ForeignDescriptorsIT {
    private static final String CONTEXT = "META-INF/context.xml";
    private static final AtomicInteger APPS = new AtomicInteger();

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).settings("proxies=127.0.0.1").start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    /** An empty client is the test itself. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Addr | allow='127\\.0\\.0\\.1'                                |             | 200
            Addr | allow='127\\.0\\.0'                                    |             | 403
            Addr | allow='127\\.0\\.0\\.1'                                | 127.0.0.9   | 403
            Addr | allow='127\\.0\\.0\\.1' usePeerAddress='true'          | 127.0.0.9   | 200
            Addr | allow='.*' deny='127\\.0\\.0\\.9' denyStatus='404'     | 127.0.0.9   | 404
            Addr | deny='127\\.0\\.0\\.9'                                 | 127.0.0.8   | 200
            Addr | deny='127\\.0\\.0\\.9'                                 | unknown     | 403
            Addr | deny='0:0:0:0:0:0:0:1'                                 | ::1         | 403
            Addr | allow='::1'                                            | [::1]       | 200
            Addr | allow='127\\.0\\.0\\.1;\\d+' addConnectorPort='true'   |             | 200
            Addr | allow='127\\.0\\.0\\.1;1' addConnectorPort='true'      |             | 403
            Addr | alow='.*'                                              |             | 403
            CIDR | allow='127.0.0.0/8, ::1/128'                           |             | 200
            CIDR | allow='127.0.0.0/8, ::1/128'                           | ::1         | 200
            CIDR | allow='127.0.0.5/29'                                   | 127.0.0.7   | 200
            CIDR | allow='127.0.0.5/29,'                                  | 127.0.0.8   | 403
            CIDR | allow='127.0.0.0/8' deny='127.0.0.9'                   | 127.0.0.9   | 403
            CIDR | allow='127.0.0.1;1' addConnectorPort='true'            |             | 403
            """)
    void anAddressValveDecidesAsOnTomcat(String kind, String attributes, String client, int status) throws IOException {
        String app = drop(CONTEXT, "<Context>" + valve(kind, attributes) + "</Context>");

        berth.awaitLog(app + "#1 serving");
        String header = client == null ? "Accept: */*" : "X-Forwarded-For: " + client;
        assertThat(RawHttp.get(berth, "/" + app + "/version", header).getStatus())
                .isEqualTo(status);
    }

    @Test
    void everyValveCountsInItsOrderAndNoneStopsTheHealthCheck() throws IOException {
        String xml = "<Context>\r\n" + valve("Addr", "deny='.*8' denyStatus='404'") + valve("CIDR", "allow='127.0.0.9'")
                + "</Context>";

        berth.appSettings("both", "health-path=/version")
                .drop("both", TestApp.version("1").file(CONTEXT, xml.getBytes(UTF_16)));

        berth.awaitLog("both#1 serving");
        assertThat(berth.get("/both/version").statusCode()).isEqualTo(403);
        assertThat(RawHttp.get(berth, "/both/version", "X-Forwarded-For: 127.0.0.8")
                        .getStatus())
                .isEqualTo(404);
        assertThat(RawHttp.get(berth, "/both/version", "X-Forwarded-For: 127.0.0.9")
                        .getContent())
                .isEqualTo("1");
        assertThat(berth.log()).doesNotContain("both: META-INF");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            META-INF/context.xml | <Context><Valve className='org.apache.catalina.valves.RemoteHostValve'/></Context> | context.xml:RemoteHostValve
            META-INF/context.xml | <Context><Valve className='com.acme.AccessLogValve'/></Context> | context.xml:AccessLogValve
            META-INF/context.xml | <Context><Realm className='a.LockOutRealm'><Realm className='a.JNDIRealm'/></Realm></Context> | context.xml:LockOutRealm+JNDIRealm
            META-INF/context.xml | <Context denyUncoveredHttpMethods='true'><Listener className='a.B'/></Context> | context.xml:denyUncoveredHttpMethods,context.xml:B
            META-INF/context.xml | <Context><Valve className='org.apache.catalina.valves.RemoteAddrValve' allow='('/></Context> | context.xml:RemoteAddrValve
            META-INF/context.xml | <Context><Valve className='org.apache.catalina.valves.RemoteCIDRValve' allow='${net}'/></Context> | context.xml:RemoteCIDRValve
            META-INF/context.xml | <Context><Valve | context.xml
            META-INF/context.xml | <Context><Resource password='a&tiger123;b'/></Context> | context.xml
            META-INF/context.xml | <!DOCTYPE Context [<!ENTITY e SYSTEM 'valves.xml'>]><Context>&e;</Context> | context.xml
            WEB-INF/jetty-web.xml | <Configure><Call name='insertHandler'><Arg><New class='a.InetAccessHandler'/></Arg></Call></Configure> | jetty-web.xml:insertHandler+InetAccessHandler
            WEB-INF/jetty-web.xml | <Configure><Get name='sessionHandler'><Call name='insertHandler'/></Get></Configure> | jetty-web.xml:sessionHandler
            WEB-INF/jetty-ee11-web.xml | <Configure><Set name='virtualHosts'/></Configure> | jetty-ee11-web.xml:virtualHosts
            WEB-INF/jboss-web.xml | <jboss-web><security-domain>a</security-domain></jboss-web> | jboss-web.xml:security-domain
            WEB-INF/jboss-web.xml | <jboss-web><valve><class-name>a.B</class-name></valve></jboss-web> | jboss-web.xml:valve+B
            WEB-INF/jboss-all.xml | <jboss><weld/><jboss-web><valve/></jboss-web></jboss> | jboss-all.xml:jboss-web
            WEB-INF/jetty-web.xml | <Configure><Call><Name>addFilter</Name></Call></Configure> | jetty-web.xml:addFilter
            WEB-INF/glassfish-web.xml | <glassfish-web-app><property name='allowRemoteAddress'/></glassfish-web-app> | glassfish-web.xml:property+allowRemoteAddress
            WEB-INF/tomcat-web.xml | <web-app><security-constraint/></web-app> | tomcat-web.xml:security-constraint
            WEB-INF/rewrite.config | RewriteRule ^/admin( - [F] | rewrite.config
            WEB-INF/undertow-handlers.conf | path-prefix(/admin) -> response-code(403) | undertow-handlers.conf
            """)
    void whatMayRestrictAccessRefusesTheVersionUntilTheGivenLineIsAdded(String file, String text, String keys)
            throws IOException {
        String app = drop(file, text);

        berth.awaitLog("add this line to conf/apps/" + app + ".properties: safe-to-ignore=" + keys + "\n");
        assertThat(berth.get("/" + app + "/version").statusCode()).isIn(404, 503);
        assertThat(berth.log()).doesNotContain("tiger123");

        berth.appSettings(app, "safe-to-ignore=" + keys).awaitText("/" + app + "/version", "1");
    }

    @Test
    void aNewRestrictionIsNotCoveredByTheLineForAnEarlierOne() throws IOException {
        TestApp first = TestApp.version("1").file("WEB-INF/rewrite.config", "RewriteRule ^/a /b");
        berth.appSettings("later", "safe-to-ignore=rewrite.config")
                .drop("later", first)
                .awaitText("/later/version", "1");

        berth.drop("later", first.file(CONTEXT, "<Context><Realm className='a.JNDIRealm'/></Context>"));

        berth.awaitLog("later#2 refused; later#1 keeps serving", "safe-to-ignore=rewrite.config,context.xml:JNDIRealm");
    }

    @Test
    void harmlessItemsAreReportedWithoutTheirValues() throws IOException {
        berth.drop(
                "moved",
                TestApp.version("1")
                        .file(CONTEXT, """

                        <?xml version="1.0"?>
                        <Context path="/old" debug="0">
                          <Resource name="jdbc/shop" type="javax.sql.DataSource" password="tiger123"/>
                          <Parameter name="token" value="tiger123"/>
                          <JarScanner><JarScanFilter defaultTldScan="false"/></JarScanner>
                          <Valve className="org.apache.catalina.valves.AccessLogValve"/>
                          <!-- <Realm className="org.apache.catalina.realm.JNDIRealm"/> -->
                        </Context>""")
                        .file("WEB-INF/jetty-web.xml", """
                        <!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "no-such.dtd">
                        <Configure class="org.eclipse.jetty.ee11.webapp.WebAppContext">
                          <Set name="maxFormContentSize">1</Set><Set name="contextPath">/tiger123</Set>
                          <New class="org.eclipse.jetty.plus.jndi.EnvEntry"><Arg>tiger123</Arg></New>
                        </Configure>""")
                        .file("WEB-INF/jboss-web.xml", "<jboss-web><context-root>/a</context-root></jboss-web>")
                        .file("WEB-INF/glassfish-web.xml", "")
                        .file("WEB-INF/rewrite.config", "# none yet\n"));

        berth.awaitText("/moved/version", "1");
        berth.awaitLog(
                "moved: META-INF/context.xml declares what has no effect on Berth.",
                "path: the name of the drop in deploy/ gives the path",
                "<Resource> jdbc/shop javax.sql.DataSource: set datasource.NAME.url",
                "AccessLogValve: set access-log-dir",
                "moved: WEB-INF/jetty-web.xml declares what has no effect on Berth.",
                "<Set> maxFormContentSize: set max-form-size",
                "moved: WEB-INF/jboss-web.xml declares what has no effect on Berth.");
        assertThat(berth.log()).doesNotContain("tiger123");
    }

    private static String valve(String kind, String attributes) {
        return "<Valve className='org.apache.catalina.valves.Remote" + kind + "Valve' " + attributes + "/>";
    }

    private static String drop(String file, String text) throws IOException {
        String app = "app" + APPS.incrementAndGet() + "x";
        berth.drop(app, TestApp.version("1").file(file, text));
        return app;
    }
}
