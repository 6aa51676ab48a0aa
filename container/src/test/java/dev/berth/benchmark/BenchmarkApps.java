package dev.berth.benchmark;

import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** The apps that are measured. Each answers its version at /version, and counts a session's visits at /count. */
final class BenchmarkApps {
    static final String FIRST_VERSION = "v0";
    /** A class that each generation of each app loads once. */
    static final String WITNESS = "app.Visits";

    private static final String SPRING_BOOT = "4.2.0";
    static final String VERSION_FILE = "WEB-INF/classes/app/version.txt";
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

    /** The small app, with a JSP, static files, an upload and a WebSocket echo. */
    static Path site() throws IOException {
        TestApp app = smallApp()
                .file(
                        "list.jsp",
                        "<%@ page session='false' %><% for (int n = 0; n < 50; n++) { %><li>${param.q}<% } %>")
                .file("small.css", noise(2_000))
                .file("large.js", noise(500_000))
                .file("film.mp4", noise(20_000_000));
        return write("site.war", app.source("""
                package app;
                @WebServlet("/upload")
                @MultipartConfig
                public class Upload extends HttpServlet {
                    protected void doPost(HttpServletRequest request, HttpServletResponse response)
                            throws IOException, ServletException {
                        try (InputStream in = request.getPart("file").getInputStream()) {
                            response.getWriter().print(in.transferTo(OutputStream.nullOutputStream()));
                        }
                    }
                }""").source("""
                package app;
                @jakarta.websocket.server.ServerEndpoint("/echo")
                public class Echo {
                    @jakarta.websocket.OnMessage(maxMessageSize = 100_000)
                    public String echo(String message) {
                        return message;
                    }
                }"""));
    }

    /** Bytes that do not compress. */
    static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    /** Spring MVC, with a connection pool on an embedded database. */
    static Path spring() throws IOException, InterruptedException {
        return write("spring.war", springApp("jdbc"));
    }

    /** The same with Spring Data JPA, and so with Hibernate. */
    static Path hibernate() throws IOException, InterruptedException {
        return write("hibernate.war", springApp("data-jpa").source("""
                package app;
                @jakarta.persistence.Entity
                public class Item {
                    @jakarta.persistence.Id long id;
                    String name;
                }""").source("""
                package app;
                public interface Items extends org.springframework.data.repository.CrudRepository<Item, Long> {
                    List<Item> findByName(String name);
                }"""));
    }

    /** An app for the old API, with Spring 5 and so some 4,000 classes to convert. */
    static Path javax() throws IOException, InterruptedException {
        return write(
                "javax.war",
                new TestApp()
                        .libs(Published.jars("org.springframework:spring-webmvc:5.3.39"))
                        .against(Published.jars("javax.servlet:javax.servlet-api:4.0.1"))
                        .file(VERSION_FILE, FIRST_VERSION)
                        .source("""
                        package app;
                        @javax.servlet.annotation.WebServlet("/version")
                        public class Old extends javax.servlet.http.HttpServlet {
                            protected void doGet(javax.servlet.http.HttpServletRequest request,
                                    javax.servlet.http.HttpServletResponse response) throws IOException {
                                try (InputStream in = Old.class.getResourceAsStream("version.txt")) {
                                    in.transferTo(response.getOutputStream());
                                }
                            }
                        }"""));
    }

    private static TestApp springApp(String dataStarter) throws IOException, InterruptedException {
        List<Path> jars = Published.jars(
                        "org.springframework.boot:spring-boot-starter-webmvc:" + SPRING_BOOT,
                        "org.springframework.boot:spring-boot-starter-" + dataStarter + ":" + SPRING_BOOT,
                        "com.h2database:h2:2.4.240")
                .stream()
                .filter(jar -> !jar.getFileName().toString().contains("tomcat"))
                .toList();
        return new TestApp()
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
                        }""");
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
