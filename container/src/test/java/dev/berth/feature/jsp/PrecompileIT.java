package dev.berth.feature.jsp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pages that are in use are compiled before the switch. */
class PrecompileIT {
    private static final String BROKEN = "<% int count = \"text\"; %>";
    private static final String JSP_FILE = """
            <servlet><servlet-name>named</servlet-name><jsp-file>/WEB-INF/named.jsp</jsp-file></servlet>
            <servlet-mapping><servlet-name>named</servlet-name><url-pattern>/named</url-pattern></servlet-mapping>""";
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource({"direct, a b/new-1.jsp, false", "included, WEB-INF/part.jsp, true", "servlet, WEB-INF/named.jsp, false"
    })
    void aUsedPageThatNoLongerCompilesRefusesTheVersion(String app, String page, boolean stopFirst) throws Exception {
        berth.appSettings(app, "stop-first=" + stopFirst)
                .drop(app, pages("1"))
                .awaitText("/" + app + "/named", "named");
        assertThat(berth.text("/" + app + "/a%20b/new-1.jsp")).isEqualTo("1 part");
        // Nobody asks this one for a page, and still it passes them on.
        berth.drop(app, pages("2")).awaitText("/" + app + "/version", "2");

        berth.drop(app, pages("3").file(page, BROKEN));

        berth.awaitLog(app + "#3 refused", "Its page /" + page + " is in use, and no longer compiles", "Type mismatch");
        assertThat(berth.text("/" + app + "/a%20b/new-1.jsp")).isEqualTo("2 part");
        berth.awaitLog(app + "#1 unloaded", app + "#3 unloaded");
    }

    @Test
    void aUsedPageIsCompiledBeforeTheSwitchAndIsNotRun() throws Exception {
        String page =
                "<%! public void jspInit() { System.out.println(\"early init VERSION\"); } %><% System.out.println(\"early run VERSION\"); %>";
        berth.drop("early", pages("1").file("index.jsp", page.replace("VERSION", "1")))
                .awaitStatus("/early/", 200);

        berth.drop("early", pages("2").file("index.jsp", page.replace("VERSION", "2")))
                .awaitLog("early#2 serving");

        assertThat(berth.log())
                .containsSubsequence("early init 2", "early#2 serving")
                .doesNotContain("early run 2");
    }

    @Test
    void aPageThatIsUnusedOrRemovedOrWasBrokenBeforeRefusesNothingAndNoneStopsARollback() throws Exception {
        TestApp first =
                pages("1").file("unused.jsp", "fine").file("gone.jsp", "fine").file("broken.jsp", BROKEN);
        berth.drop("lenient", first).awaitText("/lenient/gone.jsp", "fine");
        berth.awaitStatus("/lenient/broken.jsp", 500);

        berth.drop("lenient", pages("2").file("unused.jsp", BROKEN).file("broken.jsp", BROKEN))
                .awaitText("/lenient/version", "2");
        berth.drop("lenient", pages("3").file("broken.jsp", "mended")).awaitText("/lenient/broken.jsp", "mended");

        assertThat(berth.cli("rollback", "lenient").exit()).isZero();
        assertThat(berth.log()).contains("lenient#4 cannot compile its page /broken.jsp");
    }

    @Test
    void compilingDoesNotCountTowardsStartTimeAndWhatIsLeftOverIsPassedOn() throws Exception {
        String slow =
                "<%! public void jspInit() { try { Thread.sleep(MILLIS); } catch (InterruptedException e) {} } %>";
        berth.appSettings("slow", "start-time=2s", "precompile-time=500ms");
        berth.drop("slow", pages("1").file("a.jsp", "a").file("b.jsp", "b")).awaitText("/slow/a.jsp", "a");
        berth.text("/slow/b.jsp");
        String page = slow.replace("MILLIS", "2500");

        berth.drop("slow", pages("2").file("a.jsp", page).file("b.jsp", page))
                .awaitLog("slow#2 leaves 1 page", "slow#2 serving");
        berth.drop("slow", pages("3").file("a.jsp", page).file("b.jsp", page))
                .awaitLog("slow#3 leaves 1 page", "slow#3 serving");
    }

    private static TestApp pages(String version) {
        return TestApp.version(version)
                .webXml(JSP_FILE)
                .file("a b/new-1.jsp", version + " <jsp:include page='/WEB-INF/part.jsp'/>")
                .file("WEB-INF/part.jsp", "part")
                .file("WEB-INF/named.jsp", "named");
    }
}
