package dev.berth.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.e2e.Berth;
import dev.berth.e2e.KeyStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A container, and how its users start it. The peers are stock, but for the changes that are made here. */
enum Contender {
    BERTH("Berth", "deploy"),
    TOMCAT("Tomcat", "webapps"),
    JETTY("Jetty", "webapps"),
    /** With what Berth's launcher gives its JVM: a class-data archive, and an optimising compiler that waits longer. */
    TUNED_TOMCAT("Tomcat, tuned", "webapps");

    static final List<Contender> AS_SHIPPED = List.of(BERTH, TOMCAT, JETTY);

    static final String TOMCAT_VERSION = "11.0.24";
    static final String JETTY_VERSION = "12.1.12";

    /** The password of the key store and of Tomcat's manager. Both are throwaways, on loopback. */
    static final String PASSWORD = "benchmark";

    static final String KEY_STORE = "tls.p12";

    private static final Path LAUNCHER = Path.of("../berth").toAbsolutePath();

    enum Setup {
        PLAIN,
        /** Tomcat has its manager, through which it is deployed to. */
        MANAGER,
        /** The port speaks TLS and offers HTTP/2. This is not set up for Jetty. */
        TLS
    }

    final String title;
    final String dropFolder;

    Contender(String title, String dropFolder) {
        this.title = title;
        this.dropFolder = dropFolder;
    }

    /** Sets the home up, and returns the command that serves it on this loopback port. */
    ProcessBuilder prepare(Path home, int port, Setup setup) throws IOException, InterruptedException {
        Files.createDirectories(home.resolve(dropFolder));
        Files.createDirectories(home.resolve("temp"));
        if (setup == Setup.TLS) {
            KeyStores.create(home.resolve(KEY_STORE), title, PASSWORD);
        }
        ProcessBuilder command = switch (this) {
            case BERTH -> berth(home, port, setup);
            case TOMCAT, TUNED_TOMCAT -> tomcat(home, port, setup);
            case JETTY -> jetty(home, port);
        };
        command.environment().keySet().removeIf(name -> name.matches("BERTH_.*|JAVA_OPTS|CATALINA_OPTS|JRE_HOME"));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        if (this == TUNED_TOMCAT) {
            command.environment().put("CATALINA_OPTS", tuning());
        }
        return command.directory(home.toFile());
    }

    boolean hasManager() {
        return this == TOMCAT || this == TUNED_TOMCAT;
    }

    /** The first Tomcat that is shut down in order makes the archive. */
    private static String tuning() throws IOException {
        Path archive = Path.of("target/peers/tomcat-%s-%s.jsa".formatted(TOMCAT_VERSION, Runtime.version()));
        String thresholds = Pattern.compile("-XX:Tier4\\w+=\\d+")
                .matcher(Files.readString(LAUNCHER))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining(" "));
        return "%s '-XX:%s=%s'"
                .formatted(
                        thresholds,
                        Files.exists(archive) ? "SharedArchiveFile" : "ArchiveClassesAtExit",
                        archive.toAbsolutePath());
    }

    private static ProcessBuilder berth(Path home, int port, Setup setup) throws IOException {
        if (setup == Setup.TLS) {
            Files.write(
                    Files.createDirectories(home.resolve("conf")).resolve("berth.properties"),
                    List.of("tls-store=" + KEY_STORE, "tls-password=" + PASSWORD));
        }
        return new ProcessBuilder(
                LAUNCHER.toString(),
                "serve",
                "--home",
                home.toString(),
                "--port",
                String.valueOf(port),
                "--admin-port",
                "0");
    }

    private static ProcessBuilder tomcat(Path home, int port, Setup setup) throws IOException, InterruptedException {
        Path tomcat = distribution("org.apache.tomcat", "tomcat", TOMCAT_VERSION);
        PathUtils.copyDirectory(tomcat.resolve("conf"), home.resolve("conf"));
        Path serverXml = home.resolve("conf/server.xml");
        String connector = "<Connector port='" + port + "' address='127.0.0.1' maxKeepAliveRequests='-1'"
                + (setup == Setup.TLS ? """
                         SSLEnabled='true'><UpgradeProtocol className='org.apache.coyote.http2.Http2Protocol'/>
                        <SSLHostConfig><Certificate certificateKeystoreFile='%s' certificateKeystorePassword='%s'/>
                        </SSLHostConfig></Connector>""".formatted(KEY_STORE, PASSWORD) : "/>");
        if (setup == Setup.MANAGER) {
            PathUtils.copyDirectory(tomcat.resolve("webapps/manager"), home.resolve("webapps/manager"));
            Files.writeString(
                    home.resolve("conf/tomcat-users.xml"),
                    "<tomcat-users><user username='benchmark' password='" + PASSWORD
                            + "' roles='manager-script'/></tomcat-users>");
        }
        Files.writeString(
                serverXml,
                Files.readString(serverXml)
                        .replace("<Server port=\"8005\"", "<Server port=\"-1\"")
                        .replaceFirst("<Connector port=\"8080\"[^>]*>", connector)
                        .replace("<Engine ", "<Engine backgroundProcessorDelay='1' ")
                        .replaceAll("<Valve [^>]*AccessLogValve[^>]*>", ""));
        ProcessBuilder command =
                new ProcessBuilder("sh", tomcat.resolve("bin/catalina.sh").toString(), "run");
        command.environment().putAll(Map.of("CATALINA_HOME", tomcat.toString(), "CATALINA_BASE", home.toString()));
        return command;
    }

    private static ProcessBuilder jetty(Path home, int port) throws IOException, InterruptedException {
        Path jetty = distribution("org.eclipse.jetty", "jetty-home", JETTY_VERSION);
        Files.createDirectories(home.resolve("environments"));
        return new ProcessBuilder(
                Berth.JAVA,
                "-Djava.io.tmpdir=" + home.resolve("temp"),
                "-jar",
                jetty.resolve("start.jar").toString(),
                "jetty.http.host=127.0.0.1",
                "jetty.http.port=" + port,
                "jetty.deploy.scanInterval=1",
                "--modules=http,ee11-deploy,ee11-annotations,ee11-jsp,ee11-websocket-jakarta");
    }

    /** Has Maven unpack the published archive, which holds one folder. It needs none of its pom's dependencies. */
    private static Path distribution(String group, String artifact, String version)
            throws IOException, InterruptedException {
        Path peers = Files.createDirectories(Path.of("target/peers").toAbsolutePath());
        Path folder = peers.resolve(artifact + "-" + version);
        if (!Files.exists(folder)) {
            Path partial = Files.createTempDirectory(peers, "partial");
            Files.writeString(partial.resolve("pom.xml"), """
                    <project><modelVersion>4.0.0</modelVersion>
                    <groupId>test</groupId><artifactId>peer</artifactId><version>1</version></project>
                    """);
            String mavenHome = System.getProperty("maven.home");
            Process maven = new ProcessBuilder(
                            mavenHome == null ? "mvn" : mavenHome + "/bin/mvn",
                            "-B",
                            "-q",
                            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:unpack",
                            "-Dartifact=" + String.join(":", group, artifact, version, "tar.gz"),
                            "-DoutputDirectory=unpacked")
                    .directory(partial.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(maven.getInputStream().readAllBytes(), UTF_8);
            if (maven.waitFor() != 0) {
                throw new IOException("Maven could not fetch " + artifact + ":\n" + output);
            }
            try (Stream<Path> unpacked = Files.list(partial.resolve("unpacked"))) {
                Files.move(unpacked.findFirst().orElseThrow(), folder);
            }
        }
        return folder;
    }
}
