package dev.berth.feature.sessions;

import dev.berth.core.config.Log;
import dev.berth.feature.sessions.SerializedAttributes.Attribute;
import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionActivationListener;
import jakarta.servlet.http.HttpSessionEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee11.webapp.WebAppContext;

/**
 * Serialises and deserialises one generation's sessions. An attribute that fails is logged and left out, and the rest
 * of its session survives.
 *
 * <p>The work runs in this generation's context, even on a thread that is serving another generation: the app's code
 * expects its own context class loader, and a deserialised login looks up its security handler in the current context.
 */
final class SessionCodec {
    private static final int MAX_ATTEMPTS = 20;
    private static final int MAX_WARNINGS = 100;
    private static final Set<Class<?>> VALUE_TYPES = Set.of(String.class, Boolean.class, Integer.class, Long.class);
    private static final Pattern HEX_RUN = Pattern.compile("[0-9a-fA-F-]+");

    private final Set<String> warnedKinds = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean warnedOfUnreadableSession = new AtomicBoolean();
    private final String generation;
    private final WebAppContext context;

    SessionCodec(String generation, WebAppContext context) {
        this.generation = generation;
        this.context = context;
    }

    /** An unchanged session gives the same bytes each time, so comparing them detects a change. */
    SerializedSession serialize(LiveSession session) {
        AtomicReference<byte[]> attributes = new AtomicReference<>();
        context.getContext().run(() -> attributes.set(writeAttributes(session).toBytes()));
        return SerializedSession.of(session.getSessionData(), Objects.requireNonNull(attributes.get()));
    }

    /** Fills a new session with attributes. It throws only if the bytes are corrupt or in a later format. */
    void deserialize(byte[] attributes, LiveSession session) {
        try {
            SerializedAttributes stored = SerializedAttributes.from(attributes);
            context.getContext().run(() -> readAttributes(stored, session));
        } catch (IOException e) {
            if (warnedOfUnreadableSession.compareAndSet(false, true)) {
                Log.warn(generation + " cannot read a stored HTTP session: " + e + ".", "Its request failed with 503.");
            }
            throw new SessionUnavailable("Your session cannot be read.");
        }
    }

    void passivate(LiveSession session) {
        notifyListeners(session, HttpSessionActivationListener::sessionWillPassivate);
    }

    void activate(LiveSession session) {
        notifyListeners(session, HttpSessionActivationListener::sessionDidActivate);
    }

    private SerializedAttributes writeAttributes(LiveSession session) {
        Map<String, Object> values = new TreeMap<>(session.getSessionData().getAllAttributes());
        Map<String, Attribute> written = new TreeMap<>(session.unreadable);
        Map<String, List<Object>> graphs = new HashMap<>();
        values.forEach((name, value) -> {
            String type = value.getClass().getName();
            List<Object> graph = new ArrayList<>(List.of(value));
            try {
                written.put(name, new Attribute(name, type, false, write(List.of(value), graph)));
                graphs.put(name, graph);
            } catch (Throwable failure) {
                warnNotWritten(name, type, failure);
            }
        });

        Set<String> sharing = namesThatShareObjects(graphs);
        byte[] together = new byte[0];
        try {
            if (!sharing.isEmpty()) {
                together = write(sharing.stream().map(values::get).toList(), new ArrayList<>());
            }
        } catch (Throwable failure) {
            sharing.clear(); // Each has been written alone, so only the sharing is lost.
        }
        List<Attribute> list = written.values().stream()
                .map(attribute -> attribute.withShares(sharing.contains(attribute.name())))
                .toList();
        return new SerializedAttributes(list, together);
    }

    /** Two attributes that refer to one list share an object. Strings, enums and other plain values do not count. */
    private static Set<String> namesThatShareObjects(Map<String, List<Object>> graphs) {
        IdentityHashMap<Object, String> firstSeenIn = new IdentityHashMap<>();
        Set<String> sharing = new TreeSet<>();
        graphs.forEach((name, graph) -> {
            for (Object object : graph) {
                boolean isValue = object instanceof Enum<?> || VALUE_TYPES.contains(object.getClass());
                String other = isValue ? null : firstSeenIn.putIfAbsent(object, name);
                if (other != null && !other.equals(name)) {
                    sharing.add(other);
                    sharing.add(name);
                }
            }
        });
        return sharing;
    }

    /** Retries, because another request of the same session may change a collection while it is being written. */
    private static byte[] write(List<Object> values, List<Object> graph) throws IOException {
        for (int attempt = 1; ; attempt++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (var out = new AttributeOutputStream(bytes, graph)) {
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

    private void readAttributes(SerializedAttributes stored, LiveSession session) {
        Map<String, Object> values = stored.together().length > 0 ? readTogether(stored) : new HashMap<>();
        for (Attribute attribute : stored.list()) {
            if (!values.containsKey(attribute.name())) {
                try (var in = new AttributeInputStream(attribute.alone(), context.getClassLoader())) {
                    values.put(attribute.name(), in.readValue());
                } catch (Throwable failure) {
                    session.unreadable.put(attribute.name(), attribute);
                    warnNotRead(attribute.name(), attribute.type(), failure);
                }
            }
        }
        session.getSessionData().putAllAttributes(values);
    }

    /** An object stream can continue after a ClassNotFoundException, but not after any other failure. */
    private Map<String, Object> readTogether(SerializedAttributes stored) {
        Map<String, Object> values = new HashMap<>();
        try (var in = new AttributeInputStream(stored.together(), context.getClassLoader())) {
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

    private void notifyListeners(
            LiveSession session, BiConsumer<HttpSessionActivationListener, HttpSessionEvent> callback) {
        session.getSessionData().getAllAttributes().forEach((name, value) -> {
            if (value instanceof HttpSessionActivationListener listener) {
                try {
                    HttpSession api = session.getApi();
                    context.getContext().run(() -> callback.accept(listener, new HttpSessionEvent(api)));
                } catch (Throwable failure) {
                    String what = "got an exception from the activation listener in";
                    warnOnce(name, value.getClass().getName(), what, failure.toString(), "The session goes on.");
                }
            }
        });
    }

    private void warnNotWritten(String name, String type, Throwable failure) {
        String why = failure instanceof NotSerializableException
                ? failure.getMessage() + " is not serialisable"
                : failure.toString();
        String action =
                "The rest of each session survives. Make it Serializable, or the field that holds it transient.";
        warnOnce(name, type, "cannot pass on", why, action);
    }

    private void warnNotRead(String name, String type, Throwable failure) {
        String why =
                failure instanceof ClassNotFoundException ? "the class " + failure.getMessage() : failure.toString();
        String action =
                "The rest of each session survives. A class with a fixed serialVersionUID may gain and lose fields.";
        warnOnce(name, type, "cannot read", why, action);
    }

    /** Names that differ only in a number or a UUID, such as upload-17 and upload-18, get one warning between them. */
    private void warnOnce(String name, String type, String what, String why, String action) {
        String kind = HEX_RUN.matcher(name).replaceAll(run -> run.group().matches("\\D*") ? run.group() : "#");
        if (warnedKinds.size() < MAX_WARNINGS && warnedKinds.add(what + " " + type + " " + kind)) {
            Log.warn(generation + " " + what + " the session attribute \"" + name + "\": " + why + ".", action);
        }
    }
}
