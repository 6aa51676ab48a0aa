package dev.berth.benchmark;

import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The apps that are measured. Each answers its version at /version, and counts a session's visits at /count. */
final class BenchmarkApps {
    static final String FIRST_VERSION = "v0";
    /** A class that each generation of each app loads once. */
    static final String WITNESS = "app.Visits";

    private static final String SPRING_BOOT = "4.2.0";
    private static final String VERSION_FILE = "WEB-INF/classes/app/version.txt";
    private static final String VISITS = """
            package app;
            public class Visits implements Serializable {
                private int count;

                static String version() {
                    try (InputStream in = Visits.class.getResourceAsStream("version.txt")) {
                        return new String(in.readAllBytes());
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }

                static String count(HttpSession session) {
                    if (session.getAttribute("visits") == null) {
                        session.setAttribute("visits", new Visits());
                    }
                    return Integer.toString(++((Visits) session.getAttribute("visits")).count);
                }
            }""";

    private BenchmarkApps() {}

    static TestApp smallApp() {
        return new TestApp().file(VERSION_FILE, FIRST_VERSION).source(VISITS).source("""
                package app;
                @WebServlet({"/version", "/count"})
                public class Small extends HttpServlet {
                    private final String version = Visits.version();

                    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                        boolean counts = request.getServletPath().equals("/count");
                        response.setContentType("text/plain");
                        response.getWriter().print(counts ? Visits.count(request.getSession()) : version);
                    }
                }""");
    }

    static Path small() throws IOException {
        return write("small.war", smallApp());
    }

    /** Spring MVC, with a connection pool on an embedded database. */
    static Path spring() throws IOException, InterruptedException {
        List<Path> jars = Published.jars(
                        "org.springframework.boot:spring-boot-starter-webmvc:" + SPRING_BOOT,
                        "org.springframework.boot:spring-boot-starter-jdbc:" + SPRING_BOOT,
                        "com.h2database:h2:2.4.240")
                .stream()
                .filter(jar -> !jar.getFileName().toString().contains("tomcat"))
                .toList();
        return write(
                "spring.war",
                new TestApp()
                        .libs(jars)
                        .file(VERSION_FILE, FIRST_VERSION)
                        .source(VISITS)
                        .source("""
                package app;
                import org.springframework.boot.autoconfigure.SpringBootApplication;
                import org.springframework.boot.web.servlet.support.SpringBootServletInitializer;
                import org.springframework.jdbc.core.JdbcTemplate;
                import org.springframework.web.bind.annotation.*;
                @SpringBootApplication
                @RestController
                public class Shop extends SpringBootServletInitializer {
                    @org.springframework.beans.factory.annotation.Autowired JdbcTemplate database;
                    private final String version = Visits.version();

                    @GetMapping("/version")
                    String version() {
                        return database.queryForObject("select cast(? as varchar)", String.class, version);
                    }

                    @GetMapping("/count")
                    String count(HttpSession session) {
                        return Visits.count(session);
                    }
                }"""));
    }

    /** Answers /vitals with what its JVM uses after a full collection, in the order of {@link Soak.Vitals}. */
    static Path probe() throws IOException {
        return write("probe.war", smallApp().servlet("Vitals", "/vitals", """
                System.gc();
                var metaspace = java.lang.management.ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getName().equals("Metaspace")).findFirst().get().getUsage();
                out.print(java.lang.management.ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                        + " " + metaspace.getUsed() + " " + metaspace.getCommitted()
                        + " " + Thread.getAllStackTraces().size() + " " + new File("/proc/self/fd").list().length);"""));
    }

    static Path withVersion(Path war, String version, Path copy) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Files.copy(war, copy))) {
            Files.writeString(zip.getPath(VERSION_FILE), version);
        }
        return copy;
    }

    private static Path write(String name, TestApp app) throws IOException {
        return Files.write(
                Files.createDirectories(Path.of("target/benchmark-apps")).resolve(name), app.zip());
    }
}
