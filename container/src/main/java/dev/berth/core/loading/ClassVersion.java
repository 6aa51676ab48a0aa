package dev.berth.core.loading;

import dev.berth.core.config.Problem;
import java.nio.ByteBuffer;

/** The major version of a class file. */
public record ClassVersion(int major) {
    /** Major version 61 is Java 17. */
    private static final int OFFSET = 44;

    public static ClassVersion of(byte[] classFile) {
        return new ClassVersion(ByteBuffer.wrap(classFile).getChar(6));
    }

    public boolean isTooNew() {
        return major - OFFSET > Runtime.version().feature();
    }

    /** The problem with a class of this version. The file is where it was found, or empty. */
    public Problem tooNew(String className, String file) {
        int needed = major - OFFSET;
        int running = Runtime.version().feature();
        return new Problem(
                className + " needs Java " + needed + " and this is Java " + running + "."
                        + (file.isEmpty() ? "" : " It is in " + file + "."),
                "Compile with --release " + running + ", or run Berth on Java " + needed + " or later.");
    }
}
