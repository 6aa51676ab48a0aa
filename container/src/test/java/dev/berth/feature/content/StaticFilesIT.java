package dev.berth.feature.content;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Static files as includes, error pages and downloads. */
class StaticFilesIT {
    private static final String EUROS = "€".repeat(50_000);

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        String include = """
                response.setContentType("text/plain;charset=UTF-8");
                response.getWriter().print("<");
                response.flushBuffer();
                request.getRequestDispatcher("/euros.html").include(request, response);
                response.getWriter().print(">");""";
        TestApp app = new TestApp()
                .webXml("<error-page><error-code>404</error-code><location>/sorry.txt</location></error-page>")
                .source("package app; @WebServlet(\"/servlet\") public class Including extends HttpServlet {"
                        + " protected void doGet(HttpServletRequest request, HttpServletResponse response)"
                        + " throws IOException, ServletException {" + include + "} }")
                .file(
                        "page.jsp",
                        "<%@page contentType='text/html;charset=UTF-8'%><<jsp:include page='euros.html' flush='true'/>>")
                .file("euros.html", "\ufeff" + EUROS)
                .file("sorry.txt", "sorry");
        List.of("folder/a.txt", "a.webmanifest", "a.epub", "a.PNG").forEach(name -> app.file(name, "x"));
        berth = new Berth(home).drop("shop", app).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "page.jsp"})
    void anIncludedFileArrivesWhole(String path) {
        assertThat(RawHttp.get(berth, "/shop/" + path, "Range: bytes=0-1").getContent())
                .isEqualTo("<" + EUROS + ">");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            none          | Range: bytes=0-1
            none          | If-Modified-Since: Fri, 01 Jan 2100 00:00:00 GMT
            none          | If-Match: "other"
            folder/       | Accept: */*
            jetty-dir.css | Accept: */*
            """)
    void anErrorPageIsWholeAndKeepsItsStatus(String path, String header) {
        HttpTester.Response response = RawHttp.get(berth, "/shop/" + path, header);

        assertThat(response.getStatus() + " " + response.getContent()).isEqualTo("404 sorry");
    }

    @ParameterizedTest
    @CsvSource({
        "a.webmanifest, application/manifest+json",
        "a.epub, application/epub+zip",
        "a.PNG, image/png",
        "euros.html, text/html"
    })
    void aFileHasItsMediaTypeAndNoGuessedEncoding(String file, String type) {
        assertThat(RawHttp.get(berth, "/shop/" + file).get("Content-Type")).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource({"plain, ETag", "dated, Last-Modified", "packed, ETag"})
    void aDownloadThatIsResumedAfterARedeployGetsTheWholeFile(String name, String validator) throws IOException {
        String path = "/" + name + "/file.txt";
        berth.drop(name, withFile(name, "0123456789")).awaitText(path, "0123456789");
        HttpTester.Response first = RawHttp.get(berth, path);
        String[] resume = {"Range: bytes=5-", "If-Range: " + first.get(validator)};
        String cached = "If-None-Match: " + first.get("ETag");
        assertThat(RawHttp.get(berth, path, resume).getContent()).isEqualTo("56789");
        assertThat(berth.given()
                        .header("If-None-Match", first.get("ETag"))
                        .get(path)
                        .statusCode())
                .isEqualTo(304);

        berth.drop(name, withFile(name, "abcdefghij")).awaitText(path, "abcdefghij");

        assertThat(RawHttp.get(berth, path, resume).getContent()).isEqualTo("abcdefghij");
        assertThat(RawHttp.get(berth, path, cached).getStatus()).isEqualTo(200);
    }

    @Test
    void aFileThatGoesAndComesBackChangedHasALaterTime() throws IOException {
        // Quick changes put the file's time ahead of the clock.
        for (String text : List.of("1", "2", "3", "4")) {
            berth.drop("back", withFile("back", text)).awaitText("/back/file.txt", text);
        }
        long before = RawHttp.get(berth, "/back/file.txt").getDateField("Last-Modified");

        berth.drop("back", TestApp.version("v1"));
        berth.await(() -> assertThat(berth.get("/back/file.txt").statusCode()).isEqualTo(404));
        berth.drop("back", withFile("back", "5")).awaitText("/back/file.txt", "5");

        assertThat(RawHttp.get(berth, "/back/file.txt").getDateField("Last-Modified"))
                .isGreaterThan(before);
    }

    private static TestApp withFile(String name, String text) {
        return name.equals("packed")
                ? TestApp.version("v1").lib("files.jar", new TestApp().file("META-INF/resources/file.txt", text))
                : TestApp.version("v1").file("file.txt", text);
    }
}
