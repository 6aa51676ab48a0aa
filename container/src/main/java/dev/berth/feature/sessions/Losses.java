package dev.berth.feature.sessions;

import dev.berth.core.config.Log;
import java.io.NotSerializableException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Names in the log what a generation's sessions could not take along, once for each kind. */
final class Losses {
    private static final int MOST_KINDS = 100;
    /** Names such as upload-17 or a UUID differ from session to session, and are one kind. */
    private static final Pattern NUMBERED = Pattern.compile("[0-9a-fA-F-]+");

    private final Set<String> kinds = ConcurrentHashMap.newKeySet();
    private final String generation;

    Losses(String generation) {
        this.generation = generation;
    }

    void notWritten(String name, String type, Throwable failure) {
        String why = failure instanceof NotSerializableException
                ? failure.getMessage() + " is not serialisable"
                : failure.toString();
        once(
                name,
                type,
                "cannot pass on",
                why,
                "The rest of each session survives. Make it Serializable, or the field that holds it transient.");
    }

    void notRead(String name, String type, Throwable failure) {
        String why =
                failure instanceof ClassNotFoundException ? "the class " + failure.getMessage() : failure.toString();
        once(
                name,
                type,
                "cannot read",
                why,
                "The rest of each session survives. A class with a fixed serialVersionUID may gain and lose fields.");
    }

    void listenerFailed(String name, String type, Throwable failure) {
        once(
                name,
                type,
                "got an exception from the activation listener in",
                failure.toString(),
                "The session goes on.");
    }

    private void once(String name, String type, String what, String why, String action) {
        String kind = NUMBERED.matcher(name).replaceAll(run -> run.group().matches("\\D*") ? run.group() : "#");
        if (kinds.size() < MOST_KINDS && kinds.add(what + " " + type + " " + kind)) {
            Log.warn(generation + " " + what + " the session attribute \"" + name + "\": " + why + ".", action);
        }
    }
}
