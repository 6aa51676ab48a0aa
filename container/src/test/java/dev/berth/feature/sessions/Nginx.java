package dev.berth.feature.sessions;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** An nginx of the test's own, on loopback, that sends requests to two nodes in turn. */
final class Nginx implements AutoCloseable {
    private final int port = Programs.freePort();
    private final Path folder;
    private final Process process;

    Nginx(Path folder, int onePort, int otherPort) throws IOException {
        this.folder = folder;
        Path program = Programs.find("nginx", List.of(Path.of("/usr/sbin")));
        Files.writeString(folder.resolve("nginx.conf"), """
                daemon off; master_process off; pid nginx.pid; error_log stderr;
                events {}
                http {
                    access_log off;
                    client_body_temp_path tmp; proxy_temp_path tmp;
                    fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
                    keepalive_requests 1000000; keepalive_timeout 1h;
                    upstream berth { server 127.0.0.1:%d max_fails=0; server 127.0.0.1:%d max_fails=0; }
                    server {
                        listen 127.0.0.1:%d;
                        location / { proxy_pass http://berth; proxy_http_version 1.1; proxy_set_header Host $http_host; }
                    }
                }""".formatted(onePort, otherPort, port));
        process = new ProcessBuilder(program.toString(), "-p", folder + "/", "-c", "nginx.conf", "-e", "stderr")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("nginx.log").toFile())
                .start();
    }

    /** nginx writes this file once it listens. */
    Path pidFile() {
        return folder.resolve("nginx.pid");
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
