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
    private static final String HANDLE = CacheHandle.class.getName();

    private final Set<CacheHandle> handles =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** Stands for a connection's cache in the weak set. The cache itself cannot, since it hashes by content. */
    private static final class CacheHandle {
        final Attributes cache;

        CacheHandle(Attributes cache) {
            this.cache = cache;
        }
    }

    void track(Request request) {
        Attributes cache = request.getComponents().getCache();
        if (cache != Attributes.NULL && cache.getAttribute(HANDLE) == null) {
            CacheHandle handle = new CacheHandle(cache);
            cache.setAttribute(HANDLE, handle);
            handles.add(handle);
        }
    }

    void forget(ServletContextHandler context) {
        for (CacheHandle handle : List.copyOf(handles)) {
            if (handle.cache.getAttribute(CHANNEL) instanceof ServletChannel channel
                    && channel.getServletContextHandler() == context) {
                // The cache is not thread-safe. Replacing a value, unlike removing it, leaves its structure alone.
                handle.cache.setAttribute(CHANNEL, "");
            }
        }
    }
}
