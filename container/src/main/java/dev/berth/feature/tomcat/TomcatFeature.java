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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.xml.XmlParser.Node;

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
    public Settings completeSettings(Settings appSettings, Path staged) {
        List<Node> entries = ForeignDescriptor.allIn(staged, appSettings.get(SAFE_TO_IGNORE)).stream()
                .flatMap(descriptor -> descriptor.entries.stream())
                .toList();
        return entries.isEmpty()
                ? appSettings
                : appSettings.orElse(ContextEntries.asSettings(entries, appSettings, staged));
    }

    @Override
    public Hooks attach(NewGeneration generation) throws Refusal {
        List<String> ignored = generation.appSettings().get(SAFE_TO_IGNORE);
        List<ForeignDescriptor> descriptors = ForeignDescriptor.allIn(generation.staged(), ignored);
        refuseLostRestrictions(generation.app(), descriptors, ignored);
        descriptors.forEach(descriptor -> report(generation.app(), descriptor));
        return new Hooks() {
            @Override
            public Handler wrap(Handler app) {
                Handler handler = app;
                for (ForeignDescriptor descriptor : descriptors) {
                    if (descriptor.rules != null) {
                        handler = new Rewriter(descriptor.rules, generation.context(), handler);
                    }
                }
                // The valve that is declared first decides first, and all decide before any rule.
                for (ForeignDescriptor descriptor : descriptors) {
                    for (int i = descriptor.valves.size() - 1; i >= 0; i--) {
                        descriptor.valves.get(i).setHandler(handler);
                        handler = descriptor.valves.get(i);
                    }
                }
                return handler;
            }

            @Override
            public List<String> withoutEffect() {
                return descriptors.stream()
                        .flatMap(descriptor -> descriptor.items.stream())
                        .map(item -> item.text() + " in " + item.file() + ": " + item.advice())
                        .distinct()
                        .toList();
            }
        };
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
        Log.warn(app + ": " + descriptor.file + " declares what has no effect on Berth.", lines.toArray(String[]::new));
    }
}
