package dev.berth.feature.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Static files are served from memory, and never stale. */
class FileCacheIT {
    private static final String LARGE = "0123456789".repeat(20_000);

    private static Berth berth;
    private static TestApp app;
    private static int apps;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        berth = new Berth(home).start();
        app = new TestApp()
                .file("small.txt", "shipped")
                .file("large.txt", LARGE)
                .lib("assets.jar", new TestApp().file("META-INF/resources/packed.txt", "shipped"))
                .servlet("Change", "/change", """
                        File file = new File(getServletContext().getRealPath(request.getParameter("file")));
                        File other = File.createTempFile("other", "");
                        java.nio.file.Files.writeString(other.toPath(), "changed");
                        switch (request.getParameter("by")) {
                            case "stream" -> { try (Writer writer = new FileWriter(file)) { writer.write("changed"); } }
                            case "channel" -> java.nio.file.Files.writeString(file.toPath(), "changed");
                            case "move" -> java.nio.file.Files.move(
                                    other.toPath(), file.toPath(), java.nio.file.StandardCopyOption.REPLACE_EXISTING);
                            case "program" -> new ProcessBuilder("cp", other.getPath(), file.getPath()).start().waitFor();
                            case "File.delete" -> file.delete();
                            case "Files.delete" -> java.nio.file.Files.delete(file.toPath());
                            case "rename" -> file.renameTo(new File(file + ".old"));
                            default -> throw new IllegalArgumentException();
                        }
                        other.delete();""")
                .source("""
                        package app;
                        @WebServlet("/upload") @MultipartConfig
                        public class Upload extends HttpServlet {
                            protected void doPost(HttpServletRequest request, HttpServletResponse response)
                                    throws IOException, ServletException {
                                request.getPart("file").write(getServletContext().getRealPath("small.txt"));
                            }
                        }""");
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @ParameterizedTest
    @CsvSource({
        "small.txt, stream, 200",
        "small.txt, channel, 200",
        "small.txt, move, 200",
        "small.txt, program, 200",
        "small.txt, File.delete, 404",
        "small.txt, Files.delete, 404",
        "small.txt, rename, 404",
        "large.txt, stream, 200",
        "large.txt, Files.delete, 404",
        "packed.txt, stream, 200"
    })
    void theAppsFirstChangeShowsInTheNextAnswer(String file, String way, int status) throws IOException {
        String name = deploy();
        String path = "/" + name + "/" + file;
        assertThat(RawHttp.get(berth, path).getContent()).isIn("shipped", LARGE);

        assertThat(RawHttp.get(berth, "/" + name + "/change?file=" + file + "&by=" + way)
                        .getStatus())
                .isEqualTo(200);

        HttpTester.Response answer = RawHttp.get(berth, path);
        assertThat(answer.getStatus()).isEqualTo(status);
        assertThat(answer.getContent()).contains(status == 200 ? "changed" : "Not Found");
    }

    @Test
    void anUploadThatReplacesAFileShowsInTheNextAnswer() throws IOException {
        String name = "/" + deploy();
        // The first upload of this JVM is slow, and a cached file is checked after a second in any case.
        berth.given().multiPart("other", "text").post(name + "/small.txt");
        assertThat(berth.text(name + "/small.txt")).isEqualTo("shipped");

        berth.given().multiPart("file", "a.txt", "changed".getBytes(UTF_8)).post(name + "/upload");

        assertThat(berth.text(name + "/small.txt")).isEqualTo("changed");
    }

    @ParameterizedTest
    @CsvSource({"small.txt", "packed.txt"})
    void aChangeByAnotherProcessShowsToo(String file) throws IOException {
        String name = deploy();
        assertThat(berth.text("/" + name + "/" + file)).isEqualTo("shipped");

        Files.writeString(berth.home.resolve("data/" + name + "/files/" + file), "changed");

        berth.awaitText("/" + name + "/" + file, "changed");
    }

    @Test
    void rangesOfALargeFileComeFromMemoryAsFromTheDisk() throws IOException {
        String path = "/" + deploy() + "/large.txt";
        assertThat(berth.text(path)).isEqualTo(LARGE);

        assertThat(RawHttp.get(berth, path, "Range: bytes=100003-100006").getContent())
                .isEqualTo("3456");
        assertThat(RawHttp.get(berth, path, "Range: bytes=1-2,199998-").getContent())
                .containsSubsequence("\r\n\r\n12\r\n", "\r\n\r\n89\r\n");
        assertThat(RawHttp.get(berth, path, "Range: bytes=200000-").getStatus()).isEqualTo(416);
        assertThat(berth.text(path)).isEqualTo(LARGE);
        assertThat(berth.log()).doesNotContain("AsyncContext");
    }

    @ParameterizedTest
    @CsvSource({"6200k", "64m"})
    void filesAreServedWholeOnceTheMemoryForThemIsUsedUp(String limit, @TempDir Path home) throws IOException {
        TestApp films = TestApp.version("v1");
        for (int n = 0; n < 6; n++) {
            films.file(n + ".txt", String.valueOf(n).repeat(3 << 20));
        }
        try (Berth small = new Berth(home)
                .jvm("-XX:MaxDirectMemorySize=" + limit)
                .drop("films", films)
                .start()) {
            for (int n = 0; n < 12; n++) {
                assertThat(small.text("/films/" + n % 6 + ".txt")
                                .equals(String.valueOf(n % 6).repeat(3 << 20)))
                        .isTrue();
            }
        }
    }

    private static String deploy() throws IOException {
        String name = "site" + ++apps;
        berth.drop(name, app).awaitLog(name + "#1 serving");
        return name;
    }
}
