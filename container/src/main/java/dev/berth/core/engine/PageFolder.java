package dev.berth.core.engine;

import static jakarta.servlet.RequestDispatcher.INCLUDE_SERVLET_PATH;

import jakarta.servlet.http.HttpServletRequest;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/**
 * The decoded folder of the page that this thread is running. Jasper puts it before the target of a relative
 * {@code jsp:include} or {@code jsp:forward}, and hands the result to the context as if all of it were encoded.
 */
public final class PageFolder implements AutoCloseable {
    private static final ThreadLocal<@Nullable String> CURRENT = new ThreadLocal<>();

    private final @Nullable String outer = CURRENT.get();

    /** Holds until it is closed. */
    public PageFolder(HttpServletRequest request) {
        String page = request.getAttribute(INCLUDE_SERVLET_PATH) instanceof String included
                ? included
                : request.getServletPath();
        CURRENT.set(page.substring(0, page.lastIndexOf('/') + 1));
    }

    /** For a page in {@code /100%/}, the target {@code /100%/a%20b.jsp} becomes {@code /100%25/a%20b.jsp}. */
    static String encodeIn(String target) {
        String folder = CURRENT.get();
        return folder != null && target.startsWith(folder)
                ? URIUtil.encodePath(folder) + target.substring(folder.length())
                : target;
    }

    @Override
    public void close() {
        CURRENT.set(outer);
    }
}
