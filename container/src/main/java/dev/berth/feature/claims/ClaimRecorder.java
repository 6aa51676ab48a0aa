package dev.berth.feature.claims;

import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.SharedLoader;
import dev.berth.feature.claims.Claim.Kind;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.NetworkChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.Provider;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.TimeZone;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import javax.management.ObjectInstance;
import org.jspecify.annotations.Nullable;

/** Turns calls into the JDK into claims of the generation that made them. It runs on the calling thread. */
final class ClaimRecorder {
    /** The JDK's own MBeans, and those of pools, which give each instance a name of its own. */
    private static final Pattern HARMLESS_MBEAN = Pattern.compile(
            "(?:java\\.|jdk\\.|com\\.sun\\.|JMImplementation|org\\.apache\\.commons\\.pool2|com\\.mchange\\.).*");

    /** The bit for "rw" in the mode that RandomAccessFile passes on. */
    private static final int READ_WRITE = 2;

    private final Map<ClassLoader, GenerationClaims> running = new ConcurrentHashMap<>();
    private final Queue<GenerationClaims> notUnloaded = new ConcurrentLinkedQueue<>();

    /** A library is freed a moment after its loader is collected, so this outlasts the generation's own record. */
    private final Set<String> appsWithNativeLibrary = ConcurrentHashMap.newKeySet();

    private final Map<ClassLoader, String> nativeLibrariesOfLib = Collections.synchronizedMap(new WeakHashMap<>());
    private final Map<Object, GenerationClaims> driversOfApps = Collections.synchronizedMap(new WeakHashMap<>());

    void begin(ClassLoader loader, GenerationClaims claims) {
        notUnloaded.removeIf(GenerationClaims::hasUnloaded);
        notUnloaded.add(claims);
        running.put(loader, claims);
    }

    void end(ClassLoader loader) {
        Optional.ofNullable(running.remove(loader)).ifPresent(GenerationClaims::markStopped);
    }

    /** The running generation that this loader is, or is below. */
    @Nullable
    GenerationClaims ownerOf(ClassLoader loader) {
        return Caller.ownerOf(loader, running);
    }

    Optional<String> nativeLibraryOf(ClassLoader shared) {
        return Optional.ofNullable(nativeLibrariesOfLib.get(shared));
    }

    /** Returns what the hooked method should go on with. Whatever fails here must not fail that method. */
    @Nullable
    Object onCall(JdkCall call) {
        try {
            if (call.hook() == JdkHook.DEREGISTER_DRIVER) {
                return mayDeregister(call.result()) ? call.result() : null;
            }
            Caller caller = mayBeAClaim(call) ? Caller.find(running) : null;
            if (caller != null) {
                caller.claims().rootWrites.note(call);
                record(call, caller);
            }
        } catch (IOException | RuntimeException e) {
            GenerationClaims claims = Caller.ownerOf(Thread.currentThread().getContextClassLoader(), running);
            if (claims != null) {
                claims.add(Kind.REGISTRATION, "made a call that Berth could not follow: " + e, null);
            }
        }
        return call.result();
    }

    /** Reads and Jetty's timeouts are frequent, so they are ruled out before the stack is walked. */
    private static boolean mayBeAClaim(JdkCall call) {
        return switch (call.hook()) {
            case OPEN_RANDOM_ACCESS -> call.argument(1) instanceof Integer mode && (mode & READ_WRITE) != 0;
            case OPEN_CHANNEL ->
                hasOption(call, StandardOpenOption.WRITE) || hasOption(call, StandardOpenOption.APPEND);
            case SCHEDULE_ONCE ->
                !Caller.isBerth(classOf(call.argument(0))) && !Caller.isJdk(classOf(call.argument(0)));
            case CREATE_FILE, RENAME, DELETE -> Boolean.TRUE.equals(call.result());
            case LOCK -> call.result() != null;
            case SET_PROPERTY -> isSystemProperties(call.self());
            case NEW_VIRTUAL_THREAD -> Caller.isStartThread();
            case LOAD_LIBRARY -> call.argument(0) instanceof Class<?> from && !Caller.isJdk(from);
            case BIND_DATAGRAM -> call.argument(0) instanceof InetSocketAddress address && address.getPort() != 0;
            default -> true;
        };
    }

    private void record(JdkCall call, Caller caller) throws IOException {
        GenerationClaims claims = caller.claims();
        switch (call.hook()) {
            case LOAD_LIBRARY -> recordLibrary(call, claims);
            case OPEN_STREAM -> {
                if (Boolean.TRUE.equals(call.argument(1))) {
                    claims.appended(pathOf(call.argument(0)));
                } else if (call.self() instanceof FileOutputStream stream) {
                    claims.wrote(pathOf(call.argument(0)), stream.getFD());
                }
            }
            case OPEN_RANDOM_ACCESS -> claims.wrote(pathOf(call.argument(0)), ((RandomAccessFile) self(call)).getFD());
            case OPEN_CHANNEL -> {
                if (hasOption(call, StandardOpenOption.APPEND)) {
                    claims.appended(pathOf(call.argument(0)));
                } else {
                    claims.wrote(pathOf(call.argument(0)), call.result());
                }
            }
            case COPY_OR_MOVE -> claims.wrote(pathOf(call.argument(1)), null);
            case RENAME -> claims.wrote(pathOf(call.argument(0)), null);
            case CREATE_FILE -> claims.created(pathOf(call.self()));
            case CREATE_FOLDER -> claims.created(pathOf(call.argument(0)));
            case ENSURE_FOLDER, EXISTS_ALREADY -> {
                // What the app would have created, had a kill not left it behind, it may also delete as it stops.
                if (caller.isOwnCallOf(File.class, Files.class)) {
                    claims.created(pathOf(call.hook() == JdkHook.ENSURE_FOLDER ? call.self() : call.argument(0)));
                }
            }
            case CREATE_TEMPORARY -> claims.createdTemporary(pathOf(call.result()));
            case LOCK -> claims.add(Kind.LOCK, "", call.result());
            case LISTEN, BIND_DATAGRAM -> claims.add(Kind.PORT, portOf(self(call)), call.self());
            case START_PROCESS -> {
                if (!Caller.isRequestThread()) {
                    claims.add(
                            Kind.PROCESS,
                            ((ProcessBuilder) self(call)).command().get(0),
                            call.result());
                }
            }
            case SCHEDULE_ONCE, DELAY, SCHEDULE_REPEATING, SCHEDULE_ON_TIMER, SCHEDULE_ON_FORK_JOIN ->
                recordTask(call, caller);
            case NEW_VIRTUAL_THREAD -> claims.virtualThreads.add((Thread) Objects.requireNonNull(call.result()));
            case SET_PROPERTY -> {
                // Libraries set many that are the same in each generation, and none of them is ever taken back.
                if (caller.isOwnCallOf(System.class, Properties.class)) {
                    claims.add(Kind.REGISTRATION, "set the system property " + call.argument(0), null);
                }
            }
            case SET_DEFAULT -> {
                if (caller.isOwnCallOf(TimeZone.class, Locale.class)) {
                    String what = caller.called().getDeclaringClass().getSimpleName();
                    claims.add(Kind.REGISTRATION, "set the default " + what, null);
                }
            }
            case ADD_PROVIDER ->
                claims.add(
                        Kind.REGISTRATION,
                        "added the security provider "
                                + ((Provider) Objects.requireNonNull(call.argument(0))).getName(),
                        null);
            case REGISTER_MBEAN -> {
                String name = ((ObjectInstance) Objects.requireNonNull(call.result()))
                        .getObjectName()
                        .toString();
                if (!HARMLESS_MBEAN.matcher(name).matches()) {
                    claims.add(Kind.MBEAN, name, null);
                }
            }
            case REGISTER_DRIVER -> {
                // A library's driver that registers itself is seen by its own generation alone.
                if (caller.isOwnCode()) {
                    driversOfApps.put(call.argument(0), claims);
                    claims.add(
                            Kind.REGISTRATION,
                            "registered the JDBC driver "
                                    + classOf(call.argument(0)).getName(),
                            null);
                }
            }
            case LOCK_DENIED -> reportClash(claims, Kind.LOCK, "a file lock");
            case PORT_DENIED -> reportClash(claims, Kind.PORT, "a port");
            case MBEAN_DENIED -> reportClash(claims, Kind.MBEAN, "the name of an MBean");
            case LIBRARY_DENIED -> {
                if (String.valueOf(call.argument(0)).contains("in another classloader")
                        && appsWithNativeLibrary.contains(claims.app)) {
                    claims.listener.clashed("a native library");
                }
            }
            case DELETE, DEREGISTER_DRIVER, EXIT, HALT -> {}
        }
    }

    private void recordLibrary(JdkCall call, GenerationClaims claims) {
        String name = String.valueOf(call.argument(1));
        if (call.argument(0) instanceof Class<?> from && from.getClassLoader() instanceof SharedLoader shared) {
            nativeLibrariesOfLib.put(shared, name.substring(name.lastIndexOf('/') + 1));
        } else {
            claims.add(Kind.NATIVE_LIBRARY, name, null);
            appsWithNativeLibrary.add(claims.app);
        }
    }

    private static void recordTask(JdkCall call, Caller caller) {
        Object task = Objects.requireNonNull(call.argument(0));
        boolean onTimer = call.hook() == JdkHook.SCHEDULE_ON_TIMER;
        boolean repeats = switch (call.hook()) {
            case SCHEDULE_ON_TIMER -> !Objects.equals(call.argument(2), 0L);
            case DELAY -> caller.isOwnCode() && !Caller.isRequestThread();
            default -> call.hook() != JdkHook.SCHEDULE_ONCE;
        };
        Jobs.ofTask(task, repeats, caller)
                .ifPresent(name -> caller.claims().add(Kind.JOB, name, onTimer ? task : call.result()));
    }

    /** The JDK has denied something. That is a clash only if another generation of the app has a thing of that kind. */
    private void reportClash(GenerationClaims denied, Kind kind, String what) {
        if (notUnloaded.stream()
                .anyMatch(other -> !other.equals(denied) && other.app.equals(denied.app) && other.holds(kind))) {
            denied.listener.clashed(what);
        }
    }

    /**
     * Apps deregister every driver that they can see as they stop, and they can see those of lib/. Such a driver
     * registers itself only once, so all other generations would be left without it.
     */
    private boolean mayDeregister(@Nullable Object driver) {
        if (driver == null || !(driver.getClass().getClassLoader() instanceof SharedLoader)) {
            return true;
        }
        Caller caller = Caller.find(running);
        return caller == null
                ? !(Thread.currentThread().getContextClassLoader() instanceof AppLoader)
                : caller.claims().equals(driversOfApps.get(driver));
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSystemProperties(@Nullable Object properties) {
        return properties == System.getProperties();
    }

    private static boolean hasOption(JdkCall call, StandardOpenOption option) {
        return call.argument(1) instanceof Set<?> options && options.contains(option);
    }

    private static String portOf(Object socket) throws IOException {
        Object address = socket instanceof NetworkChannel channel
                ? channel.getLocalAddress()
                : ((ServerSocket) socket).getLocalSocketAddress();
        return String.valueOf(address instanceof InetSocketAddress inet ? inet.getPort() : address);
    }

    static Path pathOf(@Nullable Object file) {
        return (file instanceof Path path ? path : Path.of(String.valueOf(file)))
                .toAbsolutePath()
                .normalize();
    }

    private static Object self(JdkCall call) {
        return Objects.requireNonNull(call.self());
    }

    private static Class<?> classOf(@Nullable Object object) {
        return Objects.requireNonNull(object).getClass();
    }
}
