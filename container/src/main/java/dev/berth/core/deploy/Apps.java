package dev.berth.core.deploy;

import dev.berth.core.config.Problem;
import dev.berth.core.watch.Drop;
import dev.berth.core.watch.Watcher;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Every app that this Berth has seen. It passes each of the watcher's reports to the app that it concerns. */
final class Apps implements Watcher.Listener {
    private final Map<String, App> apps = new ConcurrentSkipListMap<>();
    private final Turns turns = new Turns();
    private final Parts parts;

    Apps(Parts parts) {
        this.parts = parts;
    }

    App named(String name) {
        return apps.computeIfAbsent(name, key -> new App(key, parts, turns));
    }

    App deployed(String name) throws UnknownApp {
        App app = apps.get(name);
        if (app == null || !app.listed()) {
            throw new UnknownApp(name);
        }
        return app;
    }

    /** Undeployed ones too, since they may still drain. */
    Collection<App> all() {
        return apps.values();
    }

    @Override
    public void arriving(String app) {
        named(app).appear();
    }

    @Override
    public void dropped(Drop drop) {
        named(drop.app()).dropped(drop);
    }

    @Override
    public void stalled(String app, Problem problem) {
        named(app).stalled(problem);
    }

    @Override
    public void removed(String app) {
        named(app).removed();
    }

    @Override
    public void libChanged() {
        turns.execute(() -> {
            if (parts.shared().renew()) {
                all().forEach(App::reconsider);
            }
        });
    }

    @Override
    public void settingsChanged(String name) {
        App app = apps.get(name);
        if (app != null) {
            app.reconsider();
        }
    }
}
