package dev.berth.feature.sessions;

import dev.berth.core.config.Log;
import java.io.NotSerializableException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Tells the log, once for each kind, of the attributes that one generation has had to leave out. */
final class AttributeWarnings {
    private static final int MAX_WARNINGS = 100;
    private static final Pattern HEX_RUN = Pattern.compile("[0-9a-fA-F-]+");

    private final Set<String> warnedKinds = ConcurrentHashMap.newKeySet();
    private final String generation;

    AttributeWarnings(String generation) {
        this.generation = generation;
    }

    void notWritten(String name, String type, ExecutionException failure) {
        String action = failure.getCause() instanceof TimeoutException
                ? "Find what it waits for, or raise session-attribute-time."
                : "Make it Serializable, or the field that holds it transient.";
        warnOnce(name, type, "cannot pass on", failure, "The rest of each session survives. " + action);
    }

    void notRead(String name, String type, ExecutionException failure) {
        String action = "The rest of each session survives. A class may gain and lose fields and methods, "
                + "but must keep its name, its fields' types and places, Serializable and any serialVersionUID.";
        warnOnce(name, type, "cannot read", failure, action);
    }

    void listenerFailed(String name, String type, ExecutionException failure) {
        warnOnce(name, type, "got an exception from the activation listener in", failure, "The session goes on.");
    }

    /** Names that differ only in a number or a UUID, such as upload-17 and upload-18, are of one kind. */
    static String kindOf(String name) {
        return HEX_RUN.matcher(name).replaceAll(run -> run.group().matches("\\D*") ? run.group() : "#");
    }

    private void warnOnce(String name, String type, String what, ExecutionException failure, String action) {
        if (warnedKinds.size() < MAX_WARNINGS && warnedKinds.add(what + " " + type + " " + kindOf(name))) {
            String why = reason(Objects.requireNonNull(failure.getCause()));
            Log.warn(generation + " " + what + " the session attribute \"" + name + "\": " + why + ".", action);
        }
    }

    private static String reason(Throwable failure) {
        if (failure instanceof PlainData.LiveThing || failure instanceof TimeoutException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof NotSerializableException) {
            return failure.getMessage() + " is not serialisable";
        }
        return failure instanceof ClassNotFoundException || failure instanceof ObjectFields.Changed
                ? "the class " + failure.getMessage()
                : failure.toString();
    }
}
