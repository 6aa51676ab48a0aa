package dev.berth.feature.releases;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.berth.core.config.Log;
import dev.berth.core.verdict.Verdict;
import dev.berth.core.watch.Folders;
import dev.berth.core.watch.Listing;
import dev.berth.feature.releases.JournalEntry.EntryKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An app's journal under {@code data/}, with one numbered file for each entry, so that a launch reads only the last and
 * a damaged file costs no other. A fault of the disk is logged and never thrown. The journal's lock guards it.
 */
final class JournalFolder {
    private static final Pattern NAME = Pattern.compile("(\\d{6,15})\\.properties");

    private final Path folder;
    /** Empty for a file that cannot be read, and absent for one that has not been tried. */
    private final Map<Long, Optional<JournalEntry>> read = new HashMap<>();

    private final NavigableSet<Long> ids = new TreeSet<>();
    private final Set<Path> unsynced = new HashSet<>();
    private boolean warned;

    JournalFolder(Path folder) {
        this.folder = folder;
        try {
            for (String name : Files.isDirectory(folder) ? Listing.names(folder) : List.<String>of()) {
                Matcher matcher = NAME.matcher(name);
                if (matcher.matches()) {
                    ids.add(Long.valueOf(matcher.group(1)));
                }
            }
        } catch (IOException e) {
            Log.warn("The journal " + folder + " cannot be read: " + e);
        }
    }

    /** The first entry that matches, from the newest back. */
    Optional<JournalEntry> findLast(Predicate<JournalEntry> wanted) {
        for (long id : ids.descendingSet()) {
            Optional<JournalEntry> found = read.computeIfAbsent(id, this::load).filter(wanted);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    List<JournalEntry> newestFirst() {
        return ids.descendingSet().stream()
                .flatMap(id -> read.computeIfAbsent(id, this::load).stream())
                .toList();
    }

    int countAfter(long id) {
        return ids.tailSet(id, false).size();
    }

    /** The caller fills it in and saves it. */
    JournalEntry add() {
        JournalEntry entry = new JournalEntry(ids.isEmpty() ? 1 : ids.last() + 1);
        entry.set(EntryKey.FORMAT, JournalEntry.FORMAT);
        ids.add(entry.id);
        read.put(entry.id, Optional.of(entry));
        return entry;
    }

    /** When this returns, the entry outlasts a kill. It outlasts a loss of power once it has been synced. */
    void save(JournalEntry entry) {
        if (!ids.contains(entry.id)) {
            return;
        }
        Path temporary = folder.resolve("entry.tmp");
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
                unsynced.addAll(List.of(folder.resolveSibling(""), folder.resolve("../..")));
            }
            try (OutputStream out = Files.newOutputStream(temporary)) {
                entry.values.store(out, null);
            }
            unsynced.addAll(List.of(Files.move(temporary, fileOf(entry.id), ATOMIC_MOVE), folder));
            warned = false;
        } catch (IOException e) {
            if (!warned) {
                Log.warn("The journal " + folder + " cannot be written, so a restart will lose its latest entries: "
                        + e);
            }
            warned = true;
        }
    }

    /** The caller syncs these without the lock, so that no redeploy waits for the disk. */
    List<Path> takeUnsynced() {
        List<Path> paths = List.copyOf(unsynced);
        unsynced.clear();
        return paths;
    }

    /** Deletes all but the newest entries and those that are still needed. One that cannot be read is left alone. */
    void trim(int limit, Predicate<JournalEntry> needed) {
        for (long id : ids.descendingSet().stream().skip(limit).toList()) {
            if (read.computeIfAbsent(id, this::load).filter(needed.negate()).isPresent()) {
                Folders.discard(fileOf(id));
                ids.remove(id);
                read.remove(id);
            }
        }
    }

    private Optional<JournalEntry> load(long id) {
        JournalEntry entry = new JournalEntry(id);
        try (InputStream in = Files.newInputStream(fileOf(id))) {
            entry.values.load(in);
        } catch (IOException | IllegalArgumentException e) {
            Log.warn(fileOf(id) + " is left out of the history, since it cannot be read: " + e);
            return Optional.empty();
        }
        if (!entry.has(EntryKey.FORMAT, JournalEntry.FORMAT)) {
            Log.warn(fileOf(id) + " is left out of the history, since it is damaged or from a later Berth");
            return Optional.empty();
        }
        // What an earlier process left unfinished will stay so.
        if (entry.has(EntryKey.OUTCOME, "starting")) {
            entry.set(EntryKey.OUTCOME, "interrupted");
        }
        if (entry.has(EntryKey.VERDICT, Verdict.PENDING)) {
            entry.set(EntryKey.VERDICT, null);
        }
        return Optional.of(entry);
    }

    private Path fileOf(long id) {
        String number = String.valueOf(id);
        return folder.resolve("0".repeat(Math.max(0, 6 - number.length())) + number + ".properties");
    }
}
