package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A browser with one session cookie. It sends POST, which neither the client nor a proxy repeats. */
final class Visitor {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Supplier<String> appUrl;
    volatile String cookie = "none=yet";

    /** A request that is in the app with its session, and waits there. */
    record Held(Path gate, CompletableFuture<HttpResponse<String>> answer) {
        HttpResponse<String> release() throws IOException {
            Files.createFile(gate);
            return answer.join();
        }
    }

    Visitor(Supplier<String> appUrl) {
        this.appUrl = appUrl;
    }

    Visitor(Berth berth, String app) {
        this(() -> berth.url("/" + app));
    }

    /** The same browser, as it is now, at another address. */
    Visitor at(Berth berth, String app) {
        Visitor twin = new Visitor(berth, app);
        twin.cookie = cookie;
        return twin;
    }

    /** The body of an answer that must be 200. */
    String does(String what) {
        HttpResponse<String> response = tries(what);
        assertThat(response.statusCode())
                .as("status of %s: %s", what, response.body())
                .isEqualTo(200);
        return response.body();
    }

    HttpResponse<String> tries(String what) {
        return post("/do/" + what, "").join();
    }

    Held begins(String what, Berth berth) {
        String gate = "gate-" + UUID.randomUUID();
        var answer = post("/do/" + what + (what.contains("?") ? "&" : "?") + "until=" + gate, "");
        berth.await(() -> assertThat(berth.home.resolve(gate + ".waiting")).exists());
        return new Held(berth.home.resolve(gate), answer);
    }

    HttpResponse<String> sendsPassword() {
        return post("/j_security_check", "j_username=ada&j_password=open-sesame")
                .join();
    }

    CompletableFuture<HttpResponse<String>> post(String path, String form) {
        return send(request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form)));
    }

    HttpResponse<String> get(String path) {
        return send(request(path)).join();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(appUrl.get() + path))
                .timeout(Berth.PATIENCE.multipliedBy(3))
                .header("Cookie", cookie);
    }

    private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString()).thenApply(response -> {
            response.headers().firstValue("Set-Cookie").ifPresent(line -> cookie = line.split(";", -1)[0]);
            return response;
        });
    }
}
