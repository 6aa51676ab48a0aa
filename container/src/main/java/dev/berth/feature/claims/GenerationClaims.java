package dev.berth.feature.claims;

import dev.berth.core.extension.ClaimListener;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.OwnCode;
import dev.berth.feature.claims.Claim.Kind;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that one generation has claimed. It is kept until the loader has unloaded, and so holds that only weakly. */
final class GenerationClaims {
    /** One claim is enough to forbid an overlap, and an app may write millions of files. */
    private static final int MOST_OF_A_KIND = 64;

    private static final int MOST_TEMPORARY_PATHS = 1024;

    final String app;
    final OwnCode ownCode;
    final ClaimListener listener;
    final RootWrites rootWrites;
    /** Those of its start. No thread group lists them. */
    final Set<Thread> virtualThreads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** Where and how it last tried to end the JVM. */
    volatile @Nullable String exit;

    private final WeakReference<ClassLoader> loader;
    private final Path temp;
    private final Map<Kind, List<Claim>> claims = new EnumMap<>(Kind.class);
    private final Set<Path> temporaryPaths = new LinkedHashSet<>();
    private volatile boolean stopped;

    GenerationClaims(NewGeneration generation) {
        this.app = generation.app();
        this.ownCode = generation.loader().ownCode();
        this.listener = generation.claims();
        // The root's parent counts, since an app may reach its root through the links that earlier generations had
        // there.
        Path realRoot = generation.context().getBaseResource().getPath();
        this.rootWrites = new RootWrites(
                generation.context().rootChanges,
                List.of(generation.root().resolveSibling(""), realRoot.resolveSibling("")));
        this.loader = new WeakReference<>(generation.context().getClassLoader());
        this.temp = generation.context().getTempDirectory().toPath();
    }

    synchronized void add(Kind kind, String subject, @Nullable Object handle) {
        List<Claim> same = claims.computeIfAbsent(kind, first -> new ArrayList<>());
        same.removeIf(
                each -> !each.isHeld() || (handle == null && each.subject().equals(subject)));
        if (same.size() < MOST_OF_A_KIND) {
            same.add(Claim.of(kind, subject, handle));
        }
    }

    /** @param handle null for a file that was put in place whole */
    synchronized void wrote(Path file, @Nullable Object handle) {
        if (!isPrivate(file)) {
            add(Kind.WRITTEN_FILE, file.toString(), null);
            if (handle != null) {
                add(Kind.OPEN_FILE, file.toString(), handle);
            }
        }
    }

    synchronized void created(Path path) {
        if (!isPrivate(path)) {
            add(Kind.CREATED_FILE, path.toString(), null);
        }
    }

    /** Two generations can append to one log, so making that file and its folder was no claim after all. */
    synchronized void appended(Path file) {
        withdraw(Kind.CREATED_FILE, created -> file.startsWith(created));
    }

    /** The JDK has just made this file or folder with a random name, which no other generation will use. */
    synchronized void createdTemporary(Path path) {
        for (Kind kind : List.of(Kind.OPEN_FILE, Kind.WRITTEN_FILE, Kind.CREATED_FILE)) {
            withdraw(kind, path.toString()::equals);
        }
        temporaryPaths.add(path);
        if (temporaryPaths.size() > MOST_TEMPORARY_PATHS) {
            temporaryPaths.remove(temporaryPaths.iterator().next());
        }
    }

    synchronized Optional<Claim> first() {
        return claims.values().stream()
                .flatMap(List::stream)
                .filter(Claim::isHeld)
                .findFirst();
    }

    /** Of a generation that has stopped, only what no cure can release still counts. */
    synchronized boolean holds(Kind kind) {
        return !(stopped && kind == Kind.MBEAN)
                && claims.getOrDefault(kind, List.of()).stream().anyMatch(Claim::isHeld);
    }

    void markStopped() {
        stopped = true;
        if (holds(Kind.NATIVE_LIBRARY) || holds(Kind.LOCK) || holds(Kind.PORT)) {
            listener.heldUntilUnloaded();
        }
    }

    boolean hasUnloaded() {
        return loader.refersTo(null);
    }

    private void withdraw(Kind kind, Predicate<String> subject) {
        claims.getOrDefault(kind, new ArrayList<>()).removeIf(each -> subject.test(each.subject()));
    }

    private boolean isPrivate(Path file) {
        for (Path each = file; each != null; each = each.getParent()) {
            if (each.equals(temp) || temporaryPaths.contains(each)) {
                return true;
            }
        }
        return file.startsWith("/proc") || (file.startsWith("/dev") && !file.startsWith("/dev/shm"));
    }
}
