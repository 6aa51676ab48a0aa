package dev.berth.feature.sessions;

import dev.berth.core.config.Log;
import dev.berth.feature.sessions.SerializedAttributes.Attribute;
import jakarta.servlet.http.HttpSessionActivationListener;
import jakarta.servlet.http.HttpSessionEvent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.jspecify.annotations.Nullable;

/**
 * Serialises and deserialises one generation's sessions. An attribute that fails is logged and left out, and the rest
 * of its session survives.
 */
final class SessionCodec {
    private static final int MAX_ATTEMPTS = 20;
    private static final Set<String> VALUE_TYPES =
            Set.of("java.lang.String", "java.lang.Boolean", "java.lang.Integer", "java.lang.Long");
    private static final String TOGETHER = "attributes that share objects";

    private final AtomicBoolean warnedOfUnreadableSession = new AtomicBoolean();
    private final Map<SharedObjects, SharedObjects.Reader> readers = Collections.synchronizedMap(new WeakHashMap<>());
    private final String generation;
    private final WebAppContext context;
    private final AttributeCalls calls;
    private final AttributeCalls untimedCalls;
    private final AttributeWarnings warnings;
    private final PlainData plainData;

    /** @param limit for the app's code in one attribute; null for none */
    SessionCodec(String generation, WebAppContext context, @Nullable Duration limit) {
        this.generation = generation;
        this.context = context;
        this.calls = new AttributeCalls(context, limit);
        this.untimedCalls = new AttributeCalls(context, null);
        this.warnings = new AttributeWarnings(generation);
        this.plainData = new PlainData(context);
    }

    static boolean isValue(Object object) {
        return object instanceof Enum<?> || isValueType(object.getClass().getName());
    }

    static boolean isValueType(String name) {
        return VALUE_TYPES.contains(name);
    }

    SessionBatch newBatch() {
        return new SessionBatch(plainData);
    }

    /** An unchanged session gives the same bytes each time, so comparing them detects a change. */
    SerializedSession serialize(LiveSession session) {
        return serialize(session, null, Set.of());
    }

    /** Returns the attributes whose listeners hang. They may be half-way through a change, and must be left out. */
    Set<String> passivate(LiveSession session) {
        return notifyListeners(session, calls, HttpSessionActivationListener::sessionWillPassivate);
    }

    /** It runs on the calling thread, which may hold the session's lock. */
    void activate(LiveSession session) {
        notifyListeners(session, untimedCalls, HttpSessionActivationListener::sessionDidActivate);
    }

    SerializedSession serialize(LiveSession session, @Nullable SessionBatch batch, Set<String> leftOut) {
        Map<String, Object> values = new TreeMap<>(session.getSessionData().getAllAttributes());
        values.keySet().removeAll(leftOut);
        Map<String, Attribute> written = new TreeMap<>(session.unreadable);
        Map<String, List<Object>> graphs = new HashMap<>();
        values.forEach((name, value) -> {
            String type = value.getClass().getName();
            List<Object> graph = new ArrayList<>(List.of(value));
            try {
                written.put(
                        name,
                        new Attribute(
                                name,
                                type,
                                false,
                                calls.call("write", name, type, () -> write(List.of(value), graph, batch))));
                graphs.put(name, graph);
            } catch (ExecutionException failure) {
                warnings.notWritten(name, type, failure);
            }
        });

        Set<String> sharing = namesThatShareObjects(graphs);
        byte[] together = new byte[0];
        try {
            if (!sharing.isEmpty()) {
                List<Object> all = sharing.stream().map(values::get).toList();
                together = calls.call("write", TOGETHER, "", () -> write(all, new ArrayList<>(), batch));
            }
        } catch (ExecutionException failure) {
            sharing.clear(); // Each has been written alone, so only the sharing is lost.
        }
        List<Attribute> list = written.values().stream()
                .map(attribute -> attribute.withShares(sharing.contains(attribute.name())))
                .toList();
        byte[] bytes = new SerializedAttributes(list, together).toBytes();
        if (batch == null) {
            return SerializedSession.of(session.getSessionData(), bytes, session.sharedOfUnreadable);
        }
        batch.remember(graphs.values(), bytes.length);
        return SerializedSession.of(session.getSessionData(), bytes, batch.sharesAny() ? batch.objects : null);
    }

    /** Fills a new session with attributes. It throws only if the bytes are corrupt or in a later format. */
    void deserialize(byte[] attributes, @Nullable SharedObjects shared, LiveSession session) {
        try {
            readAttributes(SerializedAttributes.from(attributes), shared, session);
        } catch (IOException e) {
            if (warnedOfUnreadableSession.compareAndSet(false, true)) {
                Log.warn(generation + " cannot read a stored HTTP session: " + e + ".", "Its request failed with 503.");
            }
            throw new SessionUnavailable("Your session cannot be read.");
        } finally {
            Reference.reachabilityFence(shared);
        }
    }

    /** Two attributes that refer to one list share an object. Strings, enums and other plain values do not count. */
    private static Set<String> namesThatShareObjects(Map<String, List<Object>> graphs) {
        IdentityHashMap<Object, String> firstSeenIn = new IdentityHashMap<>();
        Set<String> sharing = new TreeSet<>();
        graphs.forEach((name, graph) -> {
            for (Object object : graph) {
                String other = isValue(object) ? null : firstSeenIn.putIfAbsent(object, name);
                if (other != null && !other.equals(name)) {
                    sharing.add(other);
                    sharing.add(name);
                }
            }
        });
        return sharing;
    }

    /** Retries, because another request of the same session may change a collection while it is being written. */
    private byte[] write(List<Object> values, List<Object> graph, @Nullable SessionBatch batch) throws IOException {
        for (int attempt = 1; ; attempt++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (var out = new AttributeOutputStream(
                    bytes, graph, plainData, batch == null ? any -> null : batch::referenceTo)) {
                for (Object value : values) {
                    out.writeObject(value);
                }
                out.flush();
                return bytes.toByteArray();
            } catch (ConcurrentModificationException e) {
                if (attempt == MAX_ATTEMPTS) {
                    throw e;
                }
                SessionHandOver.pause();
            }
        }
    }

    private void readAttributes(SerializedAttributes stored, @Nullable SharedObjects shared, LiveSession session) {
        Map<String, Object> values = new HashMap<>();
        try {
            if (stored.together().length > 0) {
                values.putAll(calls.call("read", TOGETHER, "", () -> readTogether(stored, shared)));
            }
        } catch (ExecutionException hung) {
            // Each is read alone.
        }
        for (Attribute attribute : stored.list()) {
            if (!values.containsKey(attribute.name())) {
                try {
                    values.put(
                            attribute.name(),
                            calls.call(
                                    "read",
                                    attribute.name(),
                                    attribute.type(),
                                    () -> open(attribute.alone(), shared).readValue()));
                } catch (ExecutionException failure) {
                    session.unreadable.put(attribute.name(), attribute);
                    session.sharedOfUnreadable = shared;
                    warnings.notRead(attribute.name(), attribute.type(), failure);
                }
            }
        }
        session.getSessionData().putAllAttributes(values);
    }

    /** An object stream can continue after a ClassNotFoundException, but not after any other failure. */
    private Map<String, Object> readTogether(SerializedAttributes stored, @Nullable SharedObjects shared) {
        Map<String, Object> values = new HashMap<>();
        try (var in = open(stored.together(), shared)) {
            for (Attribute attribute : stored.list()) {
                try {
                    if (attribute.shares()) {
                        values.put(attribute.name(), in.readValue());
                    }
                } catch (ClassNotFoundException ignored) {
                    // It fails again when it is read alone, and is logged then.
                }
            }
        } catch (Throwable ignored) {
            // The rest are read alone.
        }
        return values;
    }

    private AttributeInputStream open(byte[] bytes, @Nullable SharedObjects shared) throws IOException {
        ClassLoader loader = context.getClassLoader();
        return new AttributeInputStream(
                new ByteArrayInputStream(bytes),
                loader,
                shared == null ? null : readers.computeIfAbsent(shared, key -> new SharedObjects.Reader(key, loader)));
    }

    /** Returns the names of the attributes that hung. */
    private Set<String> notifyListeners(
            LiveSession session,
            AttributeCalls caller,
            BiConsumer<HttpSessionActivationListener, HttpSessionEvent> callback) {
        Set<String> hung = new HashSet<>();
        new HashMap<>(session.getSessionData().getAllAttributes()).forEach((name, value) -> {
            if (value instanceof HttpSessionActivationListener listener) {
                String type = value.getClass().getName();
                HttpSessionEvent event = new HttpSessionEvent(session.getApi());
                try {
                    caller.call("notify", name, type, Executors.callable(() -> callback.accept(listener, event), true));
                } catch (ExecutionException failure) {
                    if (failure.getCause() instanceof TimeoutException && hung.add(name)) {
                        warnings.notWritten(name, type, failure);
                    } else {
                        warnings.listenerFailed(name, type, failure);
                    }
                }
            }
        });
        return hung;
    }
}
