package dev.berth.sessions;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * Stands in an object stream for an app's data object that is not serialisable. The stream writes and reads its fields.
 * The name of this class is part of the stored format.
 */
public final class PlainObject implements Serializable {
    private static final long serialVersionUID = 1;

    private transient Object value;

    public interface Output {
        void writePlain(Object value) throws IOException;
    }

    public interface Input {
        Object readPlain() throws IOException, ClassNotFoundException;
    }

    public PlainObject(Object value) {
        this.value = value;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        ((Output) out).writePlain(value);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        value = ((Input) in).readPlain();
    }

    private Object readResolve() {
        return value;
    }
}
