package dev.berth.feature.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.routing.LateFailure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.RequestLogWriter;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.jspecify.annotations.Nullable;

/**
 * Writes the access log in the combined log format, one file a day. It formats lines itself, because Jetty's formatter
 * does not escape quotes, so a client could end a field early.
 */
final class AccessLog extends RequestLogWriter implements RequestLog {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);

    private final AtomicBoolean failing = new AtomicBoolean();

    static void install(Server server, Path folder, int days) throws Refusal {
        try {
            if (!Files.isWritable(Files.createDirectories(folder))) {
                throw new AccessDeniedException(folder.toString());
            }
        } catch (IOException e) {
            throw new Refusal(
                    "The access log cannot be written: " + e + ".", "Set access-log-dir to a writable folder.");
        }
        AccessLog log = new AccessLog();
        log.setFilename(folder.resolve("access-yyyy_mm_dd.log").toString());
        log.setFilenameDateFormat("yyyy-MM-dd");
        log.setRetainDays(days);
        log.setAppend(true);
        server.setRequestLog(log);
    }

    @Override
    public void log(Request request, Response response) {
        Request.AuthenticationState login = Request.getAuthenticationState(request);
        String user = login == null || login.getUserPrincipal() == null
                ? null
                : login.getUserPrincipal().getName();
        String line = request.getMethod() + " " + request.getHttpURI().getPathQuery() + " "
                + request.getConnectionMetaData().getProtocol();
        // Jetty counts what an app writes for HEAD, though it sends none of it.
        long bodySize = HttpMethod.HEAD.is(request.getMethod()) ? 0 : LateFailure.bytesOf(request, response);
        try {
            write(unquoted(Request.getRemoteAddr(request)).replace("[", "").replace("]", "") + " - " + unquoted(user)
                    + " [" + TIME.format(Instant.ofEpochMilli(Request.getTimeStamp(request))) + "] "
                    + quoted(line) + " " + LateFailure.statusOf(request, response) + " "
                    + bodySize
                    + " " + quoted(request.getHeaders().get(HttpHeader.REFERER))
                    + " " + quoted(request.getHeaders().get(HttpHeader.USER_AGENT)));
            failing.set(false);
        } catch (IOException e) {
            if (!failing.getAndSet(true)) {
                Log.warn("the access log is losing lines: " + e, "Check the disk that holds access-log-dir.");
            }
        }
    }

    private static String quoted(@Nullable String text) {
        return '"' + escaped(text) + '"';
    }

    private static String unquoted(@Nullable String text) {
        return escaped(text).replace(" ", "\\x20");
    }

    private static String escaped(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return "-";
        }
        StringBuilder result = new StringBuilder(text.length());
        for (byte b : text.getBytes(UTF_8)) {
            if (b < ' ' || b > '~' || b == '"' || b == '\\') {
                result.append("\\x").append(HexFormat.of().toHexDigits(b));
            } else {
                result.append((char) b);
            }
        }
        return result.toString();
    }
}
