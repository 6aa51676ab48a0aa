package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names by which apps that were written for Tomcat find their files. */
class ResourceNamesIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        String show = "out.print(url == null ? null : new String(new FileInputStream(url.getPath()).readAllBytes()));";
        TestApp app = new TestApp()
                .webXml("""
                        <context-param><param-name>a</param-name>
                        <param-value>${shop.dir} ${none:-${shop.dir}} ${none} ${catalina.base}</param-value></context-param>""")
                .file("WEB-INF/classes/db.txt", "db")
                .file("WEB-INF/shop.txt", "shop")
                .servlet(
                        "Loader",
                        "/loader",
                        "var url = getClass().getClassLoader().getResource(request.getQueryString());" + show)
                .servlet(
                        "Context",
                        "/context",
                        "var url = getServletContext().getResource(request.getQueryString());" + show)
                .servlet("Parameter", "/parameter", "out.print(getServletContext().getInitParameter(\"a\"));");
        berth = new Berth(home).jvm("-Dshop.dir=<in>");
        berth.put("lib/mail/smtp.txt", "smtp".getBytes(UTF_8))
                .put("lib/old.jar.off", new byte[1])
                .drop("a#b", app)
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            loader?db.txt, db
            loader?/db.txt, db
            loader?../shop.txt, shop
            loader?../../../files.shipped, null
            loader?/mail/smtp.txt, smtp
            loader?old.jar.off, null
            context?WEB-INF/shop.txt, shop
            context?/WEB-INF/shop.txt, shop
            context?../files.shipped, null
            """)
    void aResourceIsFoundAndItsUrlIsItsPath(String target, String content) {
        assertThat(RawHttp.get(berth, "/a/b/" + target).getContent()).isEqualTo(content);
    }

    @Test
    void anEditedLooseFileReachesTheApp() throws IOException {
        berth.put("lib/late.txt", "late".getBytes(UTF_8));

        berth.await(() -> assertThat(RawHttp.get(berth, "/a/b/loader?late.txt").getContent())
                .isEqualTo("late"));
    }

    @Test
    void systemPropertiesAreFilledInAsText() {
        assertThat(berth.text("/a/b/parameter")).isEqualTo("<in> <in> ${none} " + berth.home);
        assertThat(berth.home.resolve("logs")).isDirectory();
    }
}
