package dev.berth.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls the JSON API. It has no time limit, since Berth has its own for each action. */
record AdminApi(int port, String token, Supplier<String> log) {

    /** Berth has said no. */
    static final class Refused extends AssertionError {
        Refused(String problem) {
            super(problem);
        }
    }

    JsonObject get(String endpoint, String app) {
        return call("GET", endpoint, app, null);
    }

    JsonObject post(String endpoint, String app, @Nullable Path body) {
        return call("POST", endpoint, app, body);
    }

    private JsonObject call(String method, String endpoint, String app, @Nullable Path body) {
        URI uri = URI.create("http://127.0.0.1:" + port + "/api/" + endpoint + "?app=" + URLEncoder.encode(app, UTF_8));
        try {
            var connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestProperty("Authorization", "Bearer " + token);
            // The JDK's pool of connections would keep a thread in the test's JVM.
            connection.setRequestProperty("Connection", "close");
            if (method.equals("POST")) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/octet-stream");
                connection.setFixedLengthStreamingMode(body == null ? 0 : Files.size(body));
                try (OutputStream out = connection.getOutputStream()) {
                    if (body != null) {
                        Files.copy(body, out);
                    }
                }
            }
            return read(connection);
        } catch (IOException e) {
            throw new IllegalStateException("Berth does not answer. Its log:\n" + log.get(), e);
        }
    }

    private static JsonObject read(HttpURLConnection connection) throws IOException {
        boolean isDone = connection.getResponseCode() == HttpURLConnection.HTTP_OK;
        try (InputStream in = isDone ? connection.getInputStream() : connection.getErrorStream()) {
            if (in == null) {
                throw new IOException("status " + connection.getResponseCode());
            }
            JsonObject answer =
                    JsonParser.parseString(new String(in.readAllBytes(), UTF_8)).getAsJsonObject();
            if (!isDone) {
                throw new Refused((answer.get("problem").getAsString() + " "
                                + answer.get("advice").getAsString())
                        .strip());
            }
            return answer;
        }
    }
}
