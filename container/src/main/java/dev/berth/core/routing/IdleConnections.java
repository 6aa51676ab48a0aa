package dev.berth.core.routing;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.eclipse.jetty.ee11.servlet.ServletChannel;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Attributes;

/** A connection caches the servlet channel of its last request, and through it holds that generation's loader. */
final class IdleConnections {
    private static final String CHANNEL = ServletChannel.class.getName();
    private static final String MARK = Mark.class.getName();

    private final Set<Mark> marks = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** Lives as long as the cache that it is kept in. A cache cannot be the weak key, since it hashes by content. */
    private static final class Mark {
        final Attributes cache;

        Mark(Attributes cache) {
            this.cache = cache;
        }
    }

    void note(Request request) {
        Attributes cache = request.getComponents().getCache();
        if (cache != Attributes.NULL && cache.getAttribute(MARK) == null) {
            Mark mark = new Mark(cache);
            cache.setAttribute(MARK, mark);
            marks.add(mark);
        }
    }

    void forget(ServletContextHandler context) {
        for (Mark mark : List.copyOf(marks)) {
            if (mark.cache.getAttribute(CHANNEL) instanceof ServletChannel channel
                    && channel.getServletContextHandler() == context) {
                // The cache is not thread-safe. Replacing a value, unlike removing it, leaves its structure alone.
                mark.cache.setAttribute(CHANNEL, "");
            }
        }
    }
}
