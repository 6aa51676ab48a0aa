package dev.berth.feature.claims;

import java.io.FileDescriptor;
import java.lang.ref.WeakReference;
import java.net.ServerSocket;
import java.nio.channels.Channel;
import java.nio.channels.FileLock;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a generation has taken. It holds no loader, so it may outlive the generation.
 *
 * @param subject the path, port or name
 * @param handle the open file, lock, socket, process or task, where there is one
 */
record Claim(Kind kind, String subject, @Nullable WeakReference<Object> handle) {
    /** In the order in which they best explain why an app cannot overlap. */
    enum Kind {
        OPEN_FILE("has ", " open for writing"),
        LOCK("holds a file lock", ""),
        NATIVE_LIBRARY("has loaded the native library ", ""),
        PORT("listens on port ", ""),
        JOB("runs the job ", ""),
        PROCESS("runs the program ", ""),
        MBEAN("has registered the MBean ", ""),
        REGISTRATION("has ", ""),
        WRITTEN_FILE("has written ", ""),
        CREATED_FILE("has created ", "");

        private final String before;
        private final String after;

        Kind(String before, String after) {
            this.before = before;
            this.after = after;
        }
    }

    static Claim of(Kind kind, String subject, @Nullable Object handle) {
        return new Claim(kind, subject, handle == null ? null : new WeakReference<>(handle));
    }

    boolean isHeld() {
        if (handle == null) {
            return true;
        }
        Object held = handle.get();
        if (held instanceof FileDescriptor file) {
            return file.valid();
        }
        if (held instanceof Channel channel) {
            return channel.isOpen();
        }
        if (held instanceof FileLock lock) {
            return lock.isValid();
        }
        if (held instanceof ServerSocket socket) {
            return !socket.isClosed();
        }
        if (held instanceof Future<?> task) {
            return !task.isDone();
        }
        return held instanceof Process process ? process.isAlive() : held != null;
    }

    /** Completes "shop#3 ...". */
    String text() {
        boolean isFile = kind == Kind.OPEN_FILE
                || kind == Kind.WRITTEN_FILE
                || kind == Kind.CREATED_FILE
                || kind == Kind.NATIVE_LIBRARY;
        return kind.before + (isFile ? subject.substring(subject.lastIndexOf('/') + 1) : subject) + kind.after;
    }
}
