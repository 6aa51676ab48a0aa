package dev.berth.core.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** Which name of the Servlet API something is written for. */
enum Dialect {
    NEITHER,
    JAVAX,
    JAKARTA;

    /** By the types that a class refers to. Its string constants have dots, and do not count. */
    static Dialect ofClass(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        if (text.contains("jakarta/servlet/") || text.contains("jakarta/websocket/")) {
            return JAKARTA;
        }
        return text.contains("javax/servlet/") || text.contains("javax/websocket/") ? JAVAX : NEITHER;
    }

    /** By the annotations with which a class asks the container to run it. */
    static Dialect ofAnnotations(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        for (Dialect dialect : new Dialect[] {JAKARTA, JAVAX}) {
            if (text.contains("L" + dialect.prefix() + "/servlet/annotation/Web")
                    || text.contains("L" + dialect.prefix() + "/websocket/server/ServerEndpoint;")) {
                return dialect;
            }
        }
        return NEITHER;
    }

    String prefix() {
        return this == JAVAX ? "javax" : "jakarta";
    }

    /** Any sign of jakarta outweighs every sign of javax, since a jakarta app must never be converted. */
    Dialect and(Dialect other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
