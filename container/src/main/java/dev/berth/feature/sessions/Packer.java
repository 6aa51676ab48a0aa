package dev.berth.feature.sessions;

import dev.berth.feature.sessions.SerializedAttributes.Attribute;
import dev.berth.sessions.SavedForm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.eclipse.jetty.util.Fields;

/** Serialises the attributes of one session, and leaves out those that cannot be. */
final class Packer {
    private static final int ATTEMPTS = 20;
    private static final Set<Class<?>> VALUES = Set.of(String.class, Boolean.class, Integer.class, Long.class);

    private final Map<String, Attribute> packed = new TreeMap<>();
    private final IdentityHashMap<Object, String> firstHolders = new IdentityHashMap<>();
    private final Set<String> sharers = new TreeSet<>();
    private final Losses losses;

    private Packer(Losses losses) {
        this.losses = losses;
    }

    /** An unchanged session gives the same bytes again. */
    static byte[] pack(Map<String, Object> attributes, Collection<Attribute> unread, Losses losses) {
        Map<String, Object> values = new TreeMap<>(attributes);
        Packer packer = new Packer(losses);
        unread.forEach(attribute -> packer.packed.put(attribute.name(), attribute));
        values.forEach(packer::add);
        byte[] together = packer.together(values);
        List<Attribute> list = packer.packed.values().stream()
                .map(attribute -> attribute.sharing(packer.sharers.contains(attribute.name())))
                .toList();
        return new SerializedAttributes(list, together).toBytes();
    }

    private void add(String name, Object value) {
        String type = value.getClass().getName();
        try {
            List<Object> parts = new ArrayList<>(List.of(value));
            packed.put(name, new Attribute(name, type, false, serialise(List.of(value), parts)));
            parts.forEach(part -> noteHolder(name, part));
        } catch (Throwable failure) {
            losses.notWritten(name, type, failure);
        }
    }

    private void noteHolder(String name, Object part) {
        if (!(part instanceof Enum<?>) && !VALUES.contains(part.getClass())) {
            String first = firstHolders.putIfAbsent(part, name);
            if (first != null && !first.equals(name)) {
                sharers.add(first);
                sharers.add(name);
            }
        }
    }

    private byte[] together(Map<String, Object> values) {
        try {
            return sharers.isEmpty()
                    ? new byte[0]
                    : serialise(sharers.stream().map(values::get).toList(), new ArrayList<>());
        } catch (Throwable failure) {
            sharers.clear(); // Each of them did pass alone.
            return new byte[0];
        }
    }

    /** Tries again where another request of the session changes a collection meanwhile. */
    private static byte[] serialise(List<Object> values, List<Object> parts) throws IOException {
        for (int attempt = 1; ; attempt++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (Output out = new Output(bytes, parts)) {
                for (Object value : values) {
                    out.writeObject(value);
                }
                out.flush();
                return bytes.toByteArray();
            } catch (ConcurrentModificationException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                SessionHandOver.pause();
            }
        }
    }

    private static final class Output extends ObjectOutputStream {
        private final List<Object> parts;

        Output(OutputStream out, List<Object> parts) throws IOException {
            super(out);
            this.parts = parts;
            enableReplaceObject(true);
        }

        /** A login is one of Jetty's classes, which the app's loader hides or has its own copy of. */
        @Override
        protected void annotateClass(Class<?> type) throws IOException {
            writeBoolean(Packer.class.getClassLoader().equals(type.getClassLoader()));
        }

        @Override
        protected Object replaceObject(Object part) {
            parts.add(part);
            return part instanceof Fields form ? SavedForm.of(form) : part;
        }
    }
}
