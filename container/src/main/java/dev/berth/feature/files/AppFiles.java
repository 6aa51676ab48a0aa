package dev.berth.feature.files;

import dev.berth.core.config.DurableFiles;
import dev.berth.core.config.Log;
import dev.berth.core.snapshot.Root;
import dev.berth.core.snapshot.ShippedFiles;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.core.watch.FileStamp;
import dev.berth.core.watch.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each generation of one app its root. One that starts alone runs in the main root, where only the shipped files
 * are replaced. One that overlaps gets a root of its own, which becomes the main one at its switch.
 */
final class AppFiles {
    private final String app;
    private final Path folder;
    private final RootFolders roots;
    private final List<GenerationRoot> open = new ArrayList<>();
    private final SpareCopy spare;
    private volatile ShippedFiles latest = ShippedFiles.NONE;
    private boolean needsRecovery = true;

    AppFiles(String app, Path folder, SpareCopy spare) {
        this.app = app;
        this.folder = folder;
        this.roots = new RootFolders(folder);
        this.spare = spare;
    }

    /** Clears up after a kill, or after a failure to close a root. It waits until no generation has one. */
    synchronized void recover() throws IOException {
        if (needsRecovery && open.isEmpty()) {
            try (SetAsideFiles aside = aside()) {
                roots.recover(aside);
            }
            needsRecovery = false;
        }
    }

    synchronized Root create(Snapshot snapshot, boolean overlap) throws IOException {
        recover();
        ShippedFiles shipped = ShippedFiles.of(snapshot, latest);
        boolean mainIsInUse = isInUse(roots.main());
        // The version that served last is being brought back, after its successor was refused.
        boolean isBroughtBack = !mainIsInUse && shipped.byPath().equals(latest.byPath());
        GenerationRoot root = new GenerationRoot(nextRoot(overlap), shipped, isBroughtBack);
        open.add(root);
        try {
            spare.stage(snapshot, shipped, root.staged);
            if (overlap || !mainIsInUse) {
                root.install();
            }
            return root;
        } catch (IOException e) {
            root.close();
            throw e;
        }
    }

    synchronized RootFolder nextRoot(boolean overlap) {
        return overlap && isInUse(roots.main()) ? roots.unused() : roots.main();
    }

    /** One file or folder of the app's own, in any of its roots. */
    synchronized Optional<Path> anyOwnFile() throws IOException {
        List<RootFolder> all = Stream.concat(
                        Stream.of(roots.main()), open.stream().map(each -> each.root))
                .distinct()
                .toList();
        for (RootFolder root : all) {
            Optional<Path> own = root.anyOwnFile();
            if (own.isPresent()) {
                return own;
            }
        }
        return Optional.empty();
    }

    private boolean isInUse(RootFolder root) {
        return open.stream().anyMatch(each -> each.root.equals(root));
    }

    private SetAsideFiles aside() {
        return new SetAsideFiles(folder, app);
    }

    private void warn(IOException e) {
        Log.warn(
                app + ": the app's own files could not all be passed on: " + e,
                "They stay in " + folder + ", and Berth tries again once the app has stopped.");
    }

    private final class GenerationRoot implements Root {
        private final RootFolder root;
        private final ShippedFiles shipped;
        private final boolean isBroughtBack;
        private final Path staged = roots.temporary();
        private volatile boolean installed;
        private boolean hasServed;

        /** The root as the generation found it, until it serves. */
        private @Nullable FileTree atStart;

        private long startedAt;

        GenerationRoot(RootFolder root, ShippedFiles shipped, boolean isBroughtBack) {
            this.isBroughtBack = isBroughtBack;
            this.root = root;
            this.shipped = shipped;
        }

        @Override
        public Path dir() {
            return root.dir;
        }

        @Override
        public Path staged() {
            return installed ? root.dir : staged;
        }

        @Override
        public void install() throws IOException {
            synchronized (AppFiles.this) {
                if (installed) {
                    return;
                }
                installed = true;
                if (isMain()) {
                    installInMain();
                } else {
                    installBesideMain();
                }
                startedAt = FileStamp.of(root.beside("shipped")).ctime();
            }
        }

        private void installInMain() throws IOException {
            root.install(shipped, staged, path -> {
                Path displaced = root.beside("displaced").resolve(path);
                DurableFiles.createDirectories(displaced.resolveSibling(""));
                DurableFiles.syncParent(Files.move(root.dir.resolve(path), displaced));
            });
            if (isBroughtBack) {
                new HeldChanges(root).putBack();
            }
            atStart = root.tree();
            // What is left are copies of the files that did not change.
            if (!staged.toFile().delete()) {
                spare.keep(new SpareCopy.Copy(Files.move(staged, roots.temporary()), shipped, root.installedAt()));
            }
        }

        private void installBesideMain() throws IOException {
            // Nothing has been passed to or from this root yet, whatever an earlier one has left on record.
            Files.deleteIfExists(root.beside("linked"));
            Files.deleteIfExists(roots.main().beside("linked"));
            root.record(shipped);
            linkFromMain(staged);
            Files.deleteIfExists(root.dir);
            Files.move(staged, root.dir);
        }

        private void linkFromMain(Path target) throws IOException {
            RootFolder main = roots.main();
            try (SetAsideFiles aside = aside()) {
                new FileTransfer(main, target, root.shipped(), main.beside("linked"), aside).linkFromServing();
            }
        }

        @Override
        public void beforeSwitch() {
            synchronized (AppFiles.this) {
                hasServed = true;
                atStart = null;
                root.noteStart(startedAt);
                latest = shipped;
                try (SetAsideFiles aside = aside()) {
                    new HeldChanges(roots.main()).setAside(aside);
                    if (isMain()) {
                        setAsideDisplaced(aside);
                    } else {
                        becomeMain(aside);
                    }
                } catch (IOException e) {
                    needsRecovery = true;
                    warn(e);
                }
            }
        }

        private void setAsideDisplaced(SetAsideFiles aside) throws IOException {
            Path displaced = root.beside("displaced");
            for (Path path : FileTree.EMPTY.refresh(displaced).files().toList()) {
                aside.take(displaced, path, SetAsideFiles.NOW_SHIPPED);
            }
            Folders.delete(displaced);
        }

        private void becomeMain(SetAsideFiles aside) throws IOException {
            RootFolder before = roots.main();
            try {
                linkFromMain(root.dir);
            } finally {
                roots.setMain(root);
            }
            if (!isInUse(before)) {
                Folders.discard(roots.mergeIntoMain(before, aside));
            }
        }

        @Override
        public void showPages(Snapshot edited) throws IOException {
            synchronized (AppFiles.this) {
                ShippedFiles next = ShippedFiles.of(edited, latest);
                Path pages = roots.temporary();
                try (SetAsideFiles aside = aside()) {
                    next.stage(edited, pages, root.shipped().files());
                    root.dateChanges();
                    root.install(
                            next,
                            pages,
                            path -> aside.take(
                                    root.dir, Path.of(path), "the app wrote it, and an edit of the drop replaces it"));
                    latest = next;
                } finally {
                    Folders.discard(pages);
                }
            }
        }

        @Override
        public void close() {
            List<Path> rest = new ArrayList<>(List.of(staged));
            synchronized (AppFiles.this) {
                open.remove(this);
                try (SetAsideFiles aside = aside()) {
                    clear(aside).ifPresent(rest::add);
                } catch (IOException e) {
                    needsRecovery = true;
                    warn(e);
                }
                if (open.isEmpty()) {
                    spare.take().ifPresent(copy -> rest.add(copy.folder()));
                }
            }
            rest.forEach(Folders::discard);
        }

        /** Returns what is left to delete, which needs no lock. */
        private Optional<Path> clear(SetAsideFiles aside) throws IOException {
            if (!isMain() && !RootFolders.isRoot(root.dir)) {
                root.deleteRecords();
                return Optional.empty();
            }
            if (atStart != null) {
                RefusedFiles.fromMainRoot(app, root, atStart, startedAt, aside);
            }
            if (hasServed && isMain() && isInUse(root)) {
                root.holdChangesAndSetAsideCode(aside);
            } else if (installed) {
                root.setAsideChangesAndCode(aside);
            }
            if (isMain()) {
                // A successor that is waiting for this root will replace only the files that differ.
                if (!isInUse(root)) {
                    roots.reset(root, aside);
                }
                if (open.isEmpty()) {
                    Files.deleteIfExists(root.beside("linked"));
                }
                return Optional.empty();
            }
            if (hasServed) {
                return roots.retire(root, aside, spare);
            }
            RefusedFiles.fromSecondRoot(root, roots.main().dir, aside);
            return Optional.of(roots.replaceByLink(root));
        }

        private boolean isMain() {
            return root.equals(roots.main());
        }
    }
}
