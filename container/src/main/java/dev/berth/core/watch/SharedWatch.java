package dev.berth.core.watch;

import dev.berth.core.config.Home;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Polls {@code lib/} and {@code conf/apps/}, and reports a change once it has come to rest. */
final class SharedWatch {
    private static final String PROPERTIES = ".properties";

    private final Path lib;
    private final Path apps;
    private final WatchTimes times;
    private final FileEvents.Subscription folders;
    private final Debouncer jars;
    private final Debouncer settings;
    private Map<String, FileStamp> reportedSettings = Map.of();
    private long nextPoll;

    SharedWatch(Home home, WatchTimes times, FileEvents events) {
        this.lib = home.lib();
        this.apps = home.conf().resolve("apps");
        this.times = times;
        this.jars = new Debouncer(times);
        this.settings = new Debouncer(times);
        this.folders = events.new Subscription(name -> wake());
    }

    long nextPoll() {
        return nextPoll;
    }

    void wake() {
        nextPoll = Math.min(nextPoll, WatchTimes.now() + 20);
    }

    /** Treats the present files as reported, except jars so new that they may have changed since Berth copied them. */
    void start() {
        list();
        if (jars.latest().ageMillis() > 60_000) {
            jars.markReported();
        }
        settings.markReported();
        reportedSettings = settings.latest().entries();
    }

    void poll(Runnable libChanged, Consumer<String> settingsChanged) {
        list();
        if (jars.isPending() && jars.isQuiet() && (jarsAreWhole() || jars.isUnchangedFor(times.stall()))) {
            jars.markReported();
            libChanged.run();
        }
        if (settings.isPending()
                && settings.isQuiet()
                && settings.latest().problem().isEmpty()) {
            settings.markReported();
            Map<String, FileStamp> before = reportedSettings;
            reportedSettings = settings.latest().entries();
            Set<String> names = new HashSet<>(before.keySet());
            names.addAll(reportedSettings.keySet());
            names.removeIf(name -> Objects.equals(before.get(name), reportedSettings.get(name)));
            names.forEach(name -> settingsChanged.accept(name.substring(0, name.length() - PROPERTIES.length())));
        }
        nextPoll = jars.isPending() || settings.isPending()
                ? WatchTimes.now() + Math.max(10, times.quiet() / 10)
                : Long.MAX_VALUE;
    }

    private void list() {
        folders.add(lib);
        folders.add(apps);
        folders.cancelOthers();
        jars.update(Listing.ofLib(lib), 0);
        settings.update(Listing.ofFolder(apps, PROPERTIES), 0);
    }

    private boolean jarsAreWhole() {
        return jars.latest().entries().keySet().stream()
                .allMatch(name -> !FileNames.canEncode(name)
                        || !FileNames.endsIn(name, List.of(".jar"))
                        || ZipEnd.isWhole(lib.resolve(name)));
    }
}
