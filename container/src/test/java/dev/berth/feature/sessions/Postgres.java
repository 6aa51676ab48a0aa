package dev.berth.feature.sessions;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL of the test's own, on loopback. It refuses to run as root, so root runs it as postgres. */
final class Postgres {
    static final String PASSWORD = "hush-hush";
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final Path programs;
    private final Path folder;
    private final int port = Programs.freePort();

    Postgres(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        List<Path> debian = Stream.of(versions == null ? new File[0] : versions)
                .map(version -> version.toPath().resolve("bin"))
                .toList();
        programs = Programs.find("pg_ctl", debian).getParent();
        Files.writeString(folder.resolve("password"), PASSWORD);
        if (ROOT) {
            Programs.run(folder, List.of("chown", "-R", "postgres", "."));
        }
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                "berth",
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "--no-sync",
                "--no-locale");
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=berth&password=" + PASSWORD;
    }

    int port() {
        return port;
    }

    void start() throws IOException, InterruptedException {
        if (!isRunning()) {
            String options = "-p " + port + " -h 127.0.0.1 -c unix_socket_directories= -c fsync=off";
            run("pg_ctl", "start", "-D", "data", "-l", "server.log", "-w", "-t", "120", "-o", options);
        }
    }

    void stop() throws IOException, InterruptedException {
        if (isRunning()) {
            run("pg_ctl", "stop", "-D", "data", "-m", "fast", "-w", "-t", "120");
        }
    }

    /** The number in the first column of a statement's first row. */
    long number(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return result.next() ? result.getLong(1) : -1;
        }
    }

    private boolean isRunning() {
        return Files.exists(folder.resolve("data/postmaster.pid"));
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        Programs.run(folder, unprivileged(programs.resolve(program), arguments));
    }

    static List<String> unprivileged(Path program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
        }
        command.add(program.toString());
        command.addAll(List.of(arguments));
        return command;
    }
}
