package dev.berth.feature.sessions;

import dev.berth.sessions.PlainObject;
import dev.berth.sessions.SavedForm;
import dev.berth.sessions.SharedReference;
import jakarta.servlet.Servlet;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/** Writes session attributes for {@link AttributeInputStream}, and adds each object that it writes to a list. */
final class AttributeOutputStream extends ObjectOutputStream implements PlainObject.Output {
    private final List<Object> graph;
    private final PlainData plainData;
    private final References references;

    /** Gives what stands for an object that is written elsewhere, and null for any other. */
    interface References {
        @Nullable
        SharedReference to(Object object) throws IOException;
    }

    AttributeOutputStream(OutputStream out, List<Object> graph, PlainData plainData, References references)
            throws IOException {
        super(out);
        this.plainData = plainData;
        this.references = references;
        this.graph = graph;
        enableReplaceObject(true);
    }

    /**
     * Marks the classes that must be read back with Berth's loader. A login, for example, is an instance of a Jetty
     * class, which the app's loader hides or has its own copy of.
     */
    @Override
    protected void annotateClass(Class<?> type) throws IOException {
        writeBoolean(AttributeOutputStream.class.getClassLoader().equals(type.getClassLoader()));
    }

    @Override
    protected @Nullable Object replaceObject(@Nullable Object object) throws IOException {
        if (object == null) {
            return null; // A writeReplace method has answered that.
        }
        graph.add(object);
        SharedReference reference = references.to(object);
        if (reference != null) {
            return reference;
        }
        if (object instanceof Fields form) {
            return SavedForm.of(form);
        }
        if (object instanceof Serializable) {
            return object;
        }
        plainData.check(object);
        return new PlainObject(object);
    }

    @Override
    public void writePlain(Object value) throws IOException {
        // Simple values come first, since a cycle may lead to this object's hashCode before the rest has been read.
        List<Map.Entry<String, Field>> fields = ObjectFields.of(value.getClass()).entrySet().stream()
                .filter(field -> !Modifier.isTransient(field.getValue().getModifiers()))
                .sorted(Comparator.comparing(field -> !isSimple(field.getValue().getType())))
                .toList();
        writeUTF(value.getClass().getName());
        writeInt(fields.size());
        for (Map.Entry<String, Field> field : fields) {
            writeUTF(field.getKey());
            try {
                Object held = field.getValue().get(value);
                // HttpServlet is serialisable, and an inner class of a servlet refers to it.
                if (held instanceof Servlet) {
                    throw new PlainData.LiveThing(held, "is a servlet");
                }
                writeObject(held);
            } catch (IllegalAccessException e) {
                throw new IOException(e);
            }
        }
    }

    private static boolean isSimple(Class<?> type) {
        return type.isPrimitive()
                || type.isEnum()
                || (type.getModule().isNamed() && Comparable.class.isAssignableFrom(type));
    }
}
