package dev.berth.feature.files;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.berth.core.config.Log;
import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One app's folder under {@code data/}, and the way of its files from each generation's root to the next. */
final class AppFiles {
    private static final long FOLLOW_MILLIS = 50;

    private final String app;
    private final Path folder;
    private final Path kept;
    private final ScheduledExecutorService background;
    private final List<RootFolder> sites = new ArrayList<>();
    private final List<RootFolder> uncleared = new ArrayList<>();
    private @Nullable RootFolder serving;
    private boolean recovered;
    private boolean following;

    AppFiles(String app, Path folder, ScheduledExecutorService background) {
        this.app = app;
        this.folder = folder;
        this.kept = folder.resolve("files");
        this.background = background;
    }

    /** Clears the roots that a killed Berth left behind. */
    synchronized void recover() {
        if (!recovered && Files.exists(folder.resolve("roots"))) {
            try (SetAsideFiles aside = aside()) {
                for (Path left : Listing.children(folder.resolve("roots"))) {
                    recover(left, aside);
                }
            } catch (IOException e) {
                warn(e);
            }
        }
        recovered = true;
    }

    private void recover(Path left, SetAsideFiles aside) throws IOException {
        if (left.toString().endsWith(RootFolder.WORTHLESS)) {
            Folders.discard(left);
        } else if (Files.isDirectory(left)) {
            Optional<RootFolder> site = RootFolder.reopen(left, kept);
            if (site.isPresent()) {
                Folders.discard(site.get().clear(aside));
            } else {
                aside.take(folder, folder.relativize(left), "a whole root, whose record was lost");
            }
        }
    }

    synchronized RootFolder create(int generation, Snapshot snapshot) throws IOException {
        recover();
        List.copyOf(uncleared).forEach(this::retire);
        // Jetty caches by path, so none is used twice.
        String id =
                generation + "-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        ShippedFiles before = serving == null ? ShippedFiles.none() : serving.shipped();
        RootFolder site = RootFolder.create(folder.resolve("roots").resolve(id), kept, snapshot, before);
        sites.add(site);
        try {
            exchange();
            return site;
        } catch (IOException e) {
            retire(site);
            throw e;
        }
    }

    synchronized void started(RootFolder site) {
        if (serving != null) {
            site.yieldTo(serving);
        }
        serving = site;
        try {
            try {
                exchange();
            } finally {
                site.markServed();
            }
        } catch (IOException e) {
            warn(e);
        }
        if (!following && sites.size() > 1) {
            following = true;
            var unused = background.schedule(this::follow, FOLLOW_MILLIS, MILLISECONDS);
        }
    }

    synchronized void showPages(RootFolder site, Snapshot snapshot) throws IOException {
        try (SetAsideFiles aside = aside()) {
            if (Files.exists(kept)) {
                // What the app has deleted or renamed must be known before it is taken for a clash.
                site.exchange(aside);
            }
            site.showPages(snapshot, aside);
            site.evictClashes(aside);
        }
    }

    void retire(RootFolder site) {
        clear(site).ifPresent(Folders::discard);
    }

    private synchronized Optional<Path> clear(RootFolder site) {
        if (!sites.remove(site) && !uncleared.remove(site)) {
            return Optional.empty();
        }
        if (site.equals(serving)) {
            serving = null;
        }
        Path rest;
        try (SetAsideFiles aside = aside()) {
            rest = site.clear(aside);
        } catch (IOException e) {
            uncleared.add(site);
            warn(e);
            return Optional.empty();
        }
        try (SetAsideFiles aside = aside()) {
            for (RootFolder other : Files.exists(kept) ? sites : List.<RootFolder>of()) {
                exchange(other, aside);
            }
        } catch (IOException e) {
            warn(e);
        }
        return Optional.of(rest);
    }

    /** While a generation drains, what its last requests save must not wait for its slowest one. */
    private synchronized void follow() {
        following = sites.stream().anyMatch(site -> site.hasServed() && !site.equals(serving));
        if (following) {
            long began = System.nanoTime();
            try {
                exchange();
            } catch (IOException toldAtRetirement) {
                // The files stay where they are until then.
            }
            long pause = FOLLOW_MILLIS + 5 * (System.nanoTime() - began) / 1_000_000;
            var unused = background.schedule(this::follow, pause, MILLISECONDS);
        }
    }

    /** From the oldest root to the newest. */
    private void exchange() throws IOException {
        try (SetAsideFiles aside = aside()) {
            for (RootFolder site : sites) {
                exchange(site, aside);
            }
        }
    }

    private void exchange(RootFolder site, SetAsideFiles aside) throws IOException {
        if (site.equals(serving)) {
            site.evictClashes(aside);
        }
        try {
            site.exchange(aside);
        } catch (IOException perhapsARace) {
            // The app may just have turned a folder into a file. A real fault fails again.
            site.exchange(aside);
        }
    }

    private SetAsideFiles aside() {
        return new SetAsideFiles(folder, app);
    }

    private void warn(IOException e) {
        Log.warn(
                app + ": the app's own files could not all be passed on: " + e,
                "They stay in " + folder.resolve("roots") + ", and Berth tries again at the next deployment or start.");
    }
}
