package dev.berth.tool.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.berth.core.config.Refusal;
import dev.berth.tool.admin.Reports.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;

/** Calls the admin port. It uses HttpURLConnection, which starts in a fraction of the time of java.net.http. */
record ApiClient(URI address, String token, Consumer<HttpsURLConnection> tlsSetup) {
    static final Gson GSON = new Gson();

    /** A successful response, both as raw JSON and parsed. */
    record ApiResponse<T>(String json, T report) {}

    /** The server refused the request. Its JSON is kept, so that {@code --json} can print it. */
    static final class ErrorResponse extends Refusal {
        final String json;

        ErrorResponse(Failure failure, String json) {
            super(failure.problem(), failure.advice());
            this.json = json;
        }
    }

    /** The query parameters alternate between names and values, as in {@code "app", "shop"}. */
    <T> ApiResponse<T> get(Class<T> type, String endpoint, String... parameters) throws Refusal {
        try {
            HttpURLConnection connection = open(endpoint, parameters);
            connection.setReadTimeout(120_000);
            return read(type, connection);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    <T> ApiResponse<T> post(Class<T> type, String endpoint, String... parameters) throws Refusal {
        return send(type, InputStream.nullInputStream(), 0, endpoint, parameters);
    }

    /** Sends a POST with a body. There is no read timeout, because the server has time limits of its own. */
    <T> ApiResponse<T> send(Class<T> type, InputStream body, long size, String endpoint, String... parameters)
            throws Refusal {
        try {
            HttpURLConnection connection = open(endpoint, parameters);
            connection.setDoOutput(true);
            connection.setRequestProperty("Content-Type", "application/octet-stream");
            // Streaming also keeps the JDK from silently sending a failed request a second time.
            connection.setFixedLengthStreamingMode(size);
            try (OutputStream out = connection.getOutputStream()) {
                body.transferTo(out);
            }
            return read(type, connection);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private HttpURLConnection open(String endpoint, String... parameters) throws IOException {
        StringBuilder url = new StringBuilder(address + "/api/" + endpoint);
        for (int i = 0; i < parameters.length; i += 2) {
            url.append(i == 0 ? '?' : '&').append(parameters[i]).append('=');
            url.append(URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        var connection = (HttpURLConnection) URI.create(url.toString()).toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(10_000);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Authorization", "Bearer " + token);
        if (connection instanceof HttpsURLConnection secure) {
            tlsSetup.accept(secure);
        }
        return connection;
    }

    private <T> ApiResponse<T> read(Class<T> type, HttpURLConnection connection) throws IOException, Refusal {
        int status = connection.getResponseCode();
        if (status == 401) {
            throw new Refusal(address + " refused the token.", "The right one is data/.admin/token in its home.");
        }
        Refusal notBerth = new Refusal(
                address + " answered " + status + ", and not as Berth's admin port does.", "Check the URL.");
        try (InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
            if (body == null || !"application/json".equals(connection.getContentType())) {
                throw notBerth;
            }
            String json = new String(body.readAllBytes(), UTF_8);
            if (status == 200) {
                return new ApiResponse<>(json, GSON.fromJson(json, type));
            }
            Failure failure = GSON.fromJson(json, Failure.class);
            throw failure == null || failure.problem() == null || failure.advice() == null
                    ? notBerth
                    : new ErrorResponse(failure, json);
        } catch (JsonParseException e) {
            throw notBerth;
        }
    }

    private Refusal unreachable(IOException cause) {
        return new Refusal(
                "No answer came from Berth at " + address + ": " + cause + ".",
                cause instanceof SSLHandshakeException
                        ? "Give a private authority's certificate with --ca-cert."
                        : "Check that it is running, and whether it speaks http or https.");
    }
}
