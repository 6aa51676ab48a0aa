package dev.berth.feature.tomcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.engine.AppContext;
import java.net.MalformedURLException;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Objects;
import org.apache.catalina.valves.rewrite.Resolver;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.jetty.http.DateGenerator;
import org.eclipse.jetty.http.pathmap.MatchedPath;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.resource.Resource;
import org.jspecify.annotations.Nullable;

/** What {@code %{NAME}} and the tests for files mean in a rewrite rule. Nobody has logged in yet, as on Tomcat. */
final class RewriteVariables extends Resolver {
    private static final int DIRECTORY = 0;
    private static final int FILE = 1;

    private final Request request;
    private final AppContext context;
    private final String path;

    /** @param path decoded, and within the app */
    RewriteVariables(Request request, AppContext context, String path) {
        this.request = request;
        this.context = context;
        this.path = path;
    }

    @Override
    public @Nullable String resolve(String name) {
        return switch (name) {
            case "HTTP_HOST" -> Request.getServerName(request);
            case "REMOTE_ADDR", "REMOTE_HOST" -> StringUtils.strip(Request.getRemoteAddr(request), "[]");
            case "REMOTE_PORT" -> String.valueOf(Request.getRemotePort(request));
            case "REQUEST_METHOD" -> request.getMethod();
            case "REQUEST_URI" -> request.getHttpURI().getPath();
            // The tests for files take a path within the app.
            case "REQUEST_PATH", "REQUEST_FILENAME" -> path;
            case "CONTEXT_PATH" -> context.getServletContext().getContextPath();
            case "SERVLET_PATH" -> mapping().getPathMatch();
            case "PATH_INFO" -> Objects.toString(mapping().getPathInfo(), "");
            case "QUERY_STRING" -> Objects.toString(request.getHttpURI().getQuery(), "");
            case "THE_REQUEST" -> request.getMethod() + " " + resolve("REQUEST_URI") + " " + resolve("SERVER_PROTOCOL");
            case "DOCUMENT_ROOT" -> context.getServletContext().getRealPath("/");
            case "SCRIPT_FILENAME" ->
                context.getServletContext().getRealPath(mapping().getPathMatch());

            case "SERVER_NAME" ->
                Request.getLocalAddr(request).equals("127.0.0.1") ? "localhost" : Request.getLocalAddr(request);
            case "SERVER_ADDR" -> Request.getLocalAddr(request);
            case "SERVER_PORT" -> String.valueOf(Request.getLocalPort(request));
            case "SERVER_PROTOCOL" -> request.getConnectionMetaData().getProtocol();
            case "SERVER_SOFTWARE" -> "berth";
            case "HTTPS" -> request.isSecure() ? "on" : "off";
            default ->
                name.startsWith("HTTP_")
                        ? resolveHttp(name.substring("HTTP_".length()).replace('_', '-'))
                        : time(name);
        };
    }

    @Override
    public String resolveHttp(String header) {
        return Objects.toString(request.getHeaders().get(header), "");
    }

    @Override
    public @Nullable String resolveEnv(String name) {
        return Objects.toString(request.getAttribute(name), System.getProperty(name));
    }

    @Override
    public String resolveSsl(String name) {
        throw new IllegalStateException("Rules that ask for this are refused");
    }

    @Override
    public boolean resolveResource(int test, String name) {
        try {
            Resource found = name.startsWith("/") ? context.getResource(name) : null;
            if (found == null || test == DIRECTORY) {
                return found != null && found.isDirectory();
            }
            return !found.isDirectory() && (test == FILE || found.length() > 0);
        } catch (MalformedURLException e) {
            return false;
        }
    }

    @Override
    public Charset getUriCharset() {
        return UTF_8;
    }

    private MatchedPath mapping() {
        return context.getServletHandler().getMatchedServlet(path).getMatchedPath();
    }

    /** Months count from 0 and weekdays from Sunday's 1, as in Tomcat. */
    private static @Nullable String time(String name) {
        ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
        return switch (name) {
            case "TIME_YEAR" -> String.valueOf(now.getYear());
            case "TIME_MON" -> String.valueOf(now.getMonthValue() - 1);
            case "TIME_DAY" -> String.valueOf(now.getDayOfMonth());
            case "TIME_HOUR" -> String.valueOf(now.getHour());
            case "TIME_MIN" -> String.valueOf(now.getMinute());
            case "TIME_SEC" -> String.valueOf(now.getSecond());
            case "TIME_WDAY" -> String.valueOf(now.getDayOfWeek().getValue() % 7 + 1);
            case "TIME" -> DateGenerator.formatDate(now.toInstant());
            default -> null;
        };
    }
}
