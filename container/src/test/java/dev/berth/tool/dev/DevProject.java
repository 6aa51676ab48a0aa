package dev.berth.tool.dev;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A project in a folder, with the {@code berth dev} that serves it. */
final class DevProject implements AutoCloseable {
    static final String SERVLET_API = dependency("jakarta.servlet:jakarta.servlet-api:6.1.0", "provided");

    /** Counts the visits of its HTTP session, and answers "COUNT TEXT". */
    private static final String SERVLET = """
            package shop;
            import jakarta.servlet.http.*;
            @jakarta.servlet.annotation.WebServlet("/cart")
            public class Cart extends HttpServlet {
                protected void doGet(HttpServletRequest request, HttpServletResponse response) throws java.io.IOException {
                    Object before = request.getSession().getAttribute("visits");
                    int visits = before == null ? 1 : (Integer) before + 1;
                    request.getSession().setAttribute("visits", visits);
                    response.setContentType("text/html;charset=UTF-8");
                    response.getWriter().print(visits + " " + %s);
                }
                %s
            }
            """;

    final Path folder;
    final Berth berth;
    private final Map<String, String> cookies = new HashMap<>();
    private int visits;

    DevProject(Path temp) throws IOException {
        folder = Files.createDirectory(temp.toRealPath().resolve("my shop"));
        berth = new Berth(temp.resolve("output"))
                .env("XDG_CACHE_HOME", temp.resolve("cache").toString());
    }

    static String cart(String expression, String members) {
        return SERVLET.formatted(expression, members);
    }

    static String dependency(String coordinates, String scope) {
        String[] parts = coordinates.split(":", -1);
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId>%s<scope>%s</scope></dependency>"
                .formatted(parts[0], parts[1], parts.length > 2 ? "<version>" + parts[2] + "</version>" : "", scope);
    }

    static String pom(String name, String packaging, String rest, String compilerConfiguration) {
        return """
                <project><modelVersion>4.0.0</modelVersion>
                  <groupId>test</groupId><artifactId>%1$s</artifactId><version>1</version><packaging>%2$s</packaging>
                  <properties>
                    <maven.compiler.release>17</maven.compiler.release>
                    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
                  </properties>
                  %3$s
                  <build><finalName>%1$s</finalName><plugins>
                    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.5.0</version></plugin>
                    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.16.0</version>
                      <configuration>%4$s</configuration></plugin>
                  </plugins></build>
                </project>""".formatted(name, packaging, rest, compilerConfiguration);
    }

    DevProject save(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        Files.writeString(folder.resolve(path), text);
        return this;
    }

    /** Adds a wrapper that counts its runs. */
    DevProject withWrapper() throws IOException {
        String home = System.getProperty("maven.home");
        return save(
                "mvnw",
                "echo run >>'%s'\nexec '%s' \"$@\"\n"
                        .formatted(berth.home.resolve("maven-runs"), home == null ? "mvn" : home + "/bin/mvn"));
    }

    int mavenRuns() throws IOException {
        return Files.readAllLines(berth.home.resolve("maven-runs")).size();
    }

    DevProject start(String... arguments) throws IOException {
        berth.launchIn(
                        folder,
                        Stream.concat(Stream.of("dev"), Stream.of(arguments)).toList())
                .awaitLog("INFO ready");
        return this;
    }

    /** Requests the cart just once, and checks that the HTTP session has lasted. */
    void assertCart(String text) {
        Response response = berth.given().cookies(cookies).get("/shop/cart");
        cookies.putAll(response.cookies());
        assertThat(response.asString()).as(berth.log()).isEqualTo(++visits + " " + text);
    }

    /** As a browser gets it. */
    String errorPage(String path) {
        Response response = berth.given().accept("text/html").get(path);
        assertThat(response.statusCode()).as(berth.log()).isEqualTo(500);
        return response.asString();
    }

    void assertLastStep(String kind, String detail) {
        List<String> steps = berth.log()
                .lines()
                .filter(line -> line.matches(".* INFO [a-z ]+ in \\d+ ms.*"))
                .toList();
        assertThat(steps.get(steps.size() - 1)).as(berth.log()).contains("INFO " + kind + " in ", detail);
    }

    @Override
    public void close() {
        berth.close();
    }
}
