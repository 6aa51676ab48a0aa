package dev.berth.core.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.URIUtil;

/**
 * The one rule for the path of a request or a dispatch, from section 3.5.2 of Servlet 6.1. A decoded path is a plain
 * name: whoever hands it to a part of Jetty that expects a URI must encode it first, or it would be decoded twice.
 */
public final class CanonicalPath {
    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Pattern SUSPICIOUS =
            Pattern.compile("[\\\\\\p{Cntrl}]|%(?:2f|5c|[01]\\p{XDigit}|7f)", Pattern.CASE_INSENSITIVE);

    private CanonicalPath() {}

    /**
     * Removes empty segments and dot segments, and keeps the others as they are: {@code /a//./b%20c;v=1} becomes
     * {@code /a/b%20c;v=1}.
     *
     * @throws IllegalArgumentException for a path that the specification refuses; the message does not quote it
     */
    public static String normalize(String encoded) {
        require(encoded.startsWith("/"), "does not begin with a slash");
        if (isPlain(encoded)) {
            return encoded;
        }
        require(!BAD_ESCAPE.matcher(encoded).find(), "has a % that two hex digits do not follow");
        require(!SUSPICIOUS.matcher(encoded).find(), "has an encoded slash, a backslash or a control character");
        // Only for its check: decodePath would put a replacement character in place of a bad sequence.
        var unused = URIUtil.canonicalPath(encoded, () -> new IllegalArgumentException("The path is not UTF-8"));
        Deque<String> kept = new ArrayDeque<>();
        String[] segments = encoded.substring(1).split("/", -1);
        for (int i = 0; i < segments.length; i++) {
            String segment = segments[i];
            String name = URIUtil.decodePath(segment);
            if (name.equals(".") || name.equals("..")) {
                require(segment.equals(name), "has a dot segment that is encoded or has parameters");
                if (name.equals("..")) {
                    require(!kept.isEmpty(), "leads above the root");
                    kept.removeLast();
                }
            } else if (name.isEmpty() && i < segments.length - 1) {
                require(segment.isEmpty(), "has an empty segment with parameters");
            } else {
                kept.addLast(segment);
            }
        }
        return "/" + String.join("/", kept);
    }

    /** The canonical form: normalised, without parameters, and decoded once. It throws as {@link #normalize} does. */
    public static String decode(String encoded) {
        return URIUtil.decodePath(normalize(encoded));
    }

    /** Apps cut {@code getContextPath} off {@code getRequestURI}, which would go wrong for {@code /%73hop/admin}. */
    static Request withContextPath(Request request, String encodedPath) {
        HttpURI sent = request.getHttpURI();
        String path = sent.getPath();
        if (path.startsWith(encodedPath) && path.charAt(encodedPath.length()) == '/') {
            return request;
        }
        int segments = encodedPath.split("/", -1).length;
        String inApp = path.split("/", segments + 1)[segments];
        return Request.serveAs(
                request,
                HttpURI.build(sent, encodedPath + "/" + inApp)
                        .query(sent.getQuery())
                        .asImmutable());
    }

    /** Most paths have nothing to remove or refuse, and every request comes through here. */
    private static boolean isPlain(String path) {
        for (int i = 1; i < path.length(); i++) {
            char c = path.charAt(i);
            boolean special = c == '%' || c == ';' || c == '\\' || Character.isISOControl(c);
            if (special || ((c == '/' || c == '.') && path.charAt(i - 1) == '/')) {
                return false;
            }
        }
        return true;
    }

    private static void require(boolean valid, String fault) {
        if (!valid) {
            throw new IllegalArgumentException("The path " + fault);
        }
    }
}
