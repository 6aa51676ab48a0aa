package dev.berth.tool.cli;

import dev.berth.Features;
import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.config.Words;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.extension.Feature;
import dev.berth.tool.admin.AdminServer;
import dev.berth.tool.admin.AdminSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.util.URIUtil;

/** Runs the container until the process is told to end. */
final class ServeCommand {
    private static final int MAX_LINKS = 20;

    private ServeCommand() {}

    static int run(Home home, Map<String, String> flags) {
        List<Feature> features = Features.all();
        List<Setting<?>> known = new ArrayList<>(KnownSettings.ofServer(features));
        known.addAll(AdminSettings.SERVER);
        Settings settings;
        try {
            settings = Settings.ofServer(home, known, flags, System.getenv());
        } catch (Refusal refusal) {
            return refuse(refusal, 2);
        }
        try {
            serve(home, settings, features);
            return 0;
        } catch (Refusal refusal) {
            return refuse(refusal, 1);
        }
    }

    private static void serve(Home home, Settings settings, List<Feature> features) throws Refusal {
        Container container = new Container(home, settings, features);
        try (AdminServer admin = AdminServer.open(container, home, settings)) {
            CompletableFuture<Void> signal = Signals.onTermination();
            // For SIGHUP, and for a Java agent that ends the JVM.
            Runtime.getRuntime().addShutdownHook(new Thread(container::close, "berth-shutdown"));
            Log.info("Berth listens on " + container.uri() + " and watches " + home.deploy());
            Log.info("the admin port is " + admin.uri() + "; berth console prints a link to its page");
            container.start();
            admin.start();
            DaemonThreads.start("berth-ready", () -> logWhenReady(container));
            new Watchdog(() -> container.answers() && admin.answers()).watchUntil(signal, container::close);
            Log.info("Berth is stopping; its apps drain first");
            container.close();
            Log.info("Berth has stopped");
        }
    }

    private static void logWhenReady(Container container) {
        container.awaitReady();
        Log.info(
                "ready",
                container.apps().stream()
                        .filter(app -> app.generation() != null)
                        .limit(MAX_LINKS)
                        .map(app -> app.path().equals("/")
                                ? ""
                                : URIUtil.encodePath(app.path().substring(1)) + "/")
                        .map(path -> container.uri() + path)
                        .toArray(String[]::new));
    }

    private static int refuse(Refusal refusal, int status) {
        System.err.println("berth: " + Words.plain(refusal.problem().toString()));
        return status;
    }
}
