package dev.berth.feature.sessions;

import dev.berth.sessions.SavedForm;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.List;
import org.eclipse.jetty.util.Fields;

/** Writes session attributes for {@link AttributeInputStream}, and adds each object that it writes to a list. */
final class AttributeOutputStream extends ObjectOutputStream {
    private final List<Object> graph;

    AttributeOutputStream(OutputStream out, List<Object> graph) throws IOException {
        super(out);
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
    protected Object replaceObject(Object object) {
        graph.add(object);
        return object instanceof Fields form ? SavedForm.of(form) : object;
    }
}
