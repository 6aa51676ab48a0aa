package dev.berth.feature.sessions;

import dev.berth.sessions.SharedReference;
import jakarta.servlet.http.HttpSessionActivationListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sessions that are serialised one after another while no request uses them. An object that turns up in a second large
 * session is written once for all that follow, so that neither the hand-over nor the next generation multiplies it.
 *
 * <p>No lock is held while the app's code runs, since that may hang.
 */
final class SessionBatch {
    private static final int LARGE_BYTES = 4096;

    /** What is remembered stays on the heap, so only the latest sessions are. */
    private static final int REMEMBERED_BYTES = 4 << 20;

    private static final int MANY_ELEMENTS = 64;

    final SharedObjects objects = new SharedObjects();
    private final PlainData plainData;
    private final IdentityHashMap<Object, SharedReference> references = new IdentityHashMap<>();
    private Set<Object> recent = newSet();
    private Set<Object> older = newSet();
    private long recentBytes;

    SessionBatch(PlainData plainData) {
        this.plainData = plainData;
    }

    synchronized void remember(Collection<List<Object>> graphs, int bytes) {
        if (bytes >= LARGE_BYTES) {
            if (recentBytes > REMEMBERED_BYTES) {
                older = recent;
                recent = newSet();
                recentBytes = 0;
            }
            graphs.forEach(graph -> graph.stream()
                    .filter(object -> !SessionCodec.isValue(object) || isLarge(object))
                    .forEach(recent::add));
            recentBytes += bytes;
        }
    }

    /** Null where the object is to be written in place. */
    @Nullable
    SharedReference referenceTo(Object object) throws IOException {
        if (known(object) == null && isRemembered(object)) {
            share(object);
        }
        return known(object);
    }

    synchronized boolean sharesAny() {
        return !references.isEmpty();
    }

    private void share(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Object> graph = new ArrayList<>();
        try (var out = new AttributeOutputStream(bytes, graph, plainData, this::known)) {
            out.writeObject(object);
            // That may be an attribute of a session which has yet to be passivated, and may change then.
            if (graph.stream().anyMatch(HttpSessionActivationListener.class::isInstance)) {
                return;
            }
            List<Object> parts = graph.stream()
                    .skip(1)
                    .filter(part -> known(part) == null && isWorthAReference(part))
                    .toList();
            out.writeInt(parts.size());
            for (Object part : parts) {
                out.writeObject(part);
            }
            out.flush();
            register(objects.add(bytes.toByteArray()), object, parts);
        }
    }

    private synchronized void register(int block, Object object, List<Object> parts) {
        references.put(object, new SharedReference(block, 0));
        for (int i = 0; i < parts.size(); i++) {
            references.put(parts.get(i), new SharedReference(block, i + 1));
        }
    }

    private synchronized @Nullable SharedReference known(Object object) {
        return references.get(object);
    }

    private synchronized boolean isRemembered(Object object) {
        return recent.contains(object) || older.contains(object);
    }

    /** A constant such as a locale turns up in unrelated attributes, which must not depend on this block. */
    private static boolean isWorthAReference(Object part) {
        return isLarge(part) || !(part.getClass().getModule().isNamed() || SessionCodec.isValue(part));
    }

    private static boolean isLarge(Object object) {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            return Array.getLength(object) >= MANY_ELEMENTS;
        }
        return type.getModule().isNamed()
                && ((object instanceof String text && text.length() >= MANY_ELEMENTS)
                        || (object instanceof Collection<?> list && list.size() >= MANY_ELEMENTS)
                        || (object instanceof Map<?, ?> map && map.size() >= MANY_ELEMENTS));
    }

    private static Set<Object> newSet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
