package dev.berth.tool.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.berth.core.config.Problem;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.Reports.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** One request to the admin port, and the ways to answer it. */
record AdminRequest(Request request, Response response, Callback callback) {
    private static final HttpFields SECURITY_HEADERS = HttpFields.build()
            .add(
                    "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
                            + " connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
            .add("Cross-Origin-Opener-Policy", "same-origin")
            .add("Cross-Origin-Resource-Policy", "same-origin")
            .add("Referrer-Policy", "same-origin")
            .add("X-Content-Type-Options", "nosniff")
            .add("Cache-Control", "no-store")
            .asImmutable();

    /** A holder class, so that a health probe does not cause Gson to be loaded. */
    private static final class Json {
        static final Gson GSON = new GsonBuilder()
                .registerTypeAdapter(Verdict.class, (JsonSerializer<Verdict>)
                        (verdict, type, context) -> new JsonPrimitive(verdict.toString()))
                .serializeNulls()
                .disableHtmlEscaping()
                .setPrettyPrinting()
                .create();
    }

    String path() {
        return Objects.requireNonNullElse(request.getHttpURI().getCanonicalPath(), "");
    }

    /** The header's value, or "". */
    String header(String name) {
        return Objects.requireNonNullElse(request.getHeaders().get(name), "");
    }

    /**
     * The token in the Authorization header, or "". Cookies are never accepted, because a browser would also send them
     * to the apps' port.
     */
    String bearerToken() {
        String header = header("Authorization");
        return header.regionMatches(true, 0, "Bearer ", 0, 7)
                ? header.substring(7).strip()
                : "";
    }

    /** The query parameter's value, or "". */
    String optionalParameter(String name) throws Rejection {
        try {
            return Objects.requireNonNullElse(
                    Request.extractQueryParameters(request, UTF_8).getValue(name), "");
        } catch (RuntimeException malformed) {
            throw new Rejection(400, "The query is malformed.", "Percent-encode it as UTF-8.");
        }
    }

    String requiredParameter(String name) throws Rejection {
        String value = optionalParameter(name);
        if (value.isEmpty()) {
            throw new Rejection(400, "The parameter " + name + " is missing.", "");
        }
        return value;
    }

    /** Copies the body to {@code out}. A failure to read it is a Rejection; a failure to write it, an IOException. */
    void copyBody(OutputStream out, long limit, String adviceIfTooLarge) throws Rejection, IOException {
        InputStream body = Request.asInputStream(request);
        byte[] buffer = new byte[64 * 1024];
        long size = 0;
        while (Math.max(size, request.getLength()) <= limit) {
            int count = read(body, buffer);
            if (count < 0) {
                return;
            }
            size += count;
            out.write(buffer, 0, count);
        }
        throw new Rejection(413, "The upload is larger than " + limit + " bytes.", adviceIfTooLarge);
    }

    void sendJson(Object report) {
        sendJson(200, report);
    }

    void sendError(int status, Problem problem) {
        sendJson(status, new Failure(problem.what(), problem.action()));
    }

    void send(int status, String type, byte[] body) {
        response.setStatus(status);
        if (status == 401) {
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer realm=\"berth\"");
        }
        SECURITY_HEADERS.forEach(response.getHeaders()::put);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
        response.write(true, ByteBuffer.wrap(body), callback);
    }

    private void sendJson(int status, Object report) {
        send(status, "application/json", (Json.GSON.toJson(report) + "\n").getBytes(UTF_8));
    }

    private static int read(InputStream body, byte[] buffer) throws Rejection {
        try {
            return body.read(buffer);
        } catch (IOException | RuntimeException e) {
            throw new Rejection(400, "The upload broke off.", "Send it again.");
        }
    }
}
