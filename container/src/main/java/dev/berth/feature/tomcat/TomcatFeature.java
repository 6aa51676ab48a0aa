package dev.berth.feature.tomcat;

import static java.util.stream.Collectors.joining;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Decides what becomes of each item in an app's descriptors for other containers. */
public final class TomcatFeature implements Feature {
    static final Setting<List<String>> SAFE_TO_IGNORE = Setting.list("safe-to-ignore");

    @Override
    public List<Setting<?>> appSettings() {
        return List.of(SAFE_TO_IGNORE);
    }

    /** Logging configurations that were written for Tomcat name {@code ${catalina.base}/logs}. */
    @Override
    public void open(Home home, Settings settings, WebServer web) {
        String root = home.root().toAbsolutePath().toString();
        System.getProperties().putIfAbsent("catalina.base", root);
        System.getProperties().putIfAbsent("catalina.home", root);
        var unusedInAReadOnlyHome = home.root().resolve("logs").toFile().mkdir();
    }

    @Override
    public Hooks attach(NewGeneration generation) throws Refusal {
        List<ForeignDescriptor> descriptors = ForeignDescriptor.allIn(generation.staged());
        refuseLostRestrictions(
                generation.app(), descriptors, generation.appSettings().get(SAFE_TO_IGNORE));
        for (ForeignDescriptor descriptor : descriptors) {
            // Each is inserted before the others, and the first that is declared must decide first.
            for (int i = descriptor.valves.size() - 1; i >= 0; i--) {
                generation.context().insertHandler(descriptor.valves.get(i));
            }
            report(generation.app(), descriptor);
        }
        return Hooks.NONE;
    }

    private static void refuseLostRestrictions(String app, List<ForeignDescriptor> descriptors, List<String> ignored)
            throws Refusal {
        List<Item> unaccepted = descriptors.stream()
                .flatMap(descriptor -> descriptor.items.stream())
                .filter(item -> item.mayRestrictAccess() && !ignored.contains(item.key()))
                .toList();
        if (unaccepted.isEmpty()) {
            return;
        }
        String found = unaccepted.stream()
                .map(item -> item.text() + " in " + item.file() + " (" + item.advice() + ")")
                .distinct()
                .collect(joining(", and "));
        String keys = Stream.concat(ignored.stream(), unaccepted.stream().map(Item::key))
                .distinct()
                .collect(joining(","));
        throw new Refusal(
                "Berth cannot apply what may restrict access to this app: " + found + ".",
                "If the app is safe without that, " + (ignored.isEmpty() ? "add this line to" : "change the line in")
                        + " conf/apps/" + app + ".properties: " + SAFE_TO_IGNORE.key() + "=" + keys);
    }

    private static void report(String app, ForeignDescriptor descriptor) {
        if (descriptor.items.isEmpty()) {
            return;
        }
        List<String> lines = new ArrayList<>(descriptor.items.stream()
                .map(item -> item.text() + ": " + item.advice())
                .distinct()
                .toList());
        lines.add("The app's own settings go in conf/apps/" + app + ".properties. See docs/moving.md.");
        String exception = descriptor.valves.isEmpty() ? "" : ", apart from its restriction of addresses";
        Log.warn(
                app + ": " + descriptor.file + " has no effect on Berth" + exception + ".",
                lines.toArray(String[]::new));
    }
}
