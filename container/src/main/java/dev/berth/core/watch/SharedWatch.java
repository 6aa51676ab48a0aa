package dev.berth.core.watch;

import dev.berth.core.config.Home;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Follows {@code lib/} and {@code conf/apps/}, which settle as a directory drop does. */
final class SharedWatch {
    private static final String PROPERTIES = ".properties";

    private final Path lib;
    private final Path apps;
    private final WatchTimes times;
    private final FileEvents.Interest folders;
    private final Debouncer jars;
    private final Debouncer settings;
    private Map<String, FileStamp> reportedSettings = Map.of();
    private long due;

    SharedWatch(Home home, WatchTimes times, FileEvents events) {
        this.lib = home.lib();
        this.apps = home.conf().resolve("apps");
        this.times = times;
        this.jars = new Debouncer(times);
        this.settings = new Debouncer(times);
        this.folders = events.new Interest(name -> wake());
    }

    long due() {
        return due;
    }

    void wake() {
        due = Math.min(due, WatchTimes.now() + 20);
    }

    /** Takes what is there as reported, but for jars so new that they may have changed since Berth copied them. */
    void start() {
        see();
        if (jars.seen().ageMillis() > 60_000) {
            jars.report();
        }
        settings.report();
        reportedSettings = settings.seen().entries();
    }

    void look(Runnable libChanged, Consumer<String> settingsChanged) {
        see();
        if (jars.isPending() && jars.isQuiet() && (jarsAreWhole() || jars.hasStood(times.stall()))) {
            jars.report();
            libChanged.run();
        }
        if (settings.isPending()
                && settings.isQuiet()
                && settings.seen().problem().isEmpty()) {
            settings.report();
            Map<String, FileStamp> before = reportedSettings;
            reportedSettings = settings.seen().entries();
            Set<String> names = new HashSet<>(before.keySet());
            names.addAll(reportedSettings.keySet());
            names.removeIf(name -> Objects.equals(before.get(name), reportedSettings.get(name)));
            names.forEach(name -> settingsChanged.accept(name.substring(0, name.length() - PROPERTIES.length())));
        }
        due = jars.isPending() || settings.isPending()
                ? WatchTimes.now() + Math.max(10, times.quiet() / 10)
                : Long.MAX_VALUE;
    }

    private void see() {
        folders.add(lib);
        folders.add(apps);
        folders.dropOthers();
        jars.see(Listing.ofFolder(lib, ".jar"), 0);
        settings.see(Listing.ofFolder(apps, PROPERTIES), 0);
    }

    private boolean jarsAreWhole() {
        return jars.seen().entries().keySet().stream()
                .allMatch(name -> !FileNames.canSpell(name) || ZipEnd.isWhole(lib.resolve(name)));
    }
}
