package dev.berth.tool.dev;

import dev.berth.Features;
import dev.berth.core.config.AppName;
import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.extension.Feature;
import dev.berth.core.watch.DropFolder;
import dev.berth.tool.admin.AdminFiles;
import dev.berth.tool.admin.AdminServer;
import dev.berth.tool.admin.AdminSettings;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.Project;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** A container that serves one project, with its admin port and the loop that follows the project. */
public final class DevServer implements AutoCloseable {
    /** Spring Boot's caches, which would keep an edited template or static file from showing. */
    private static final List<String> CACHES = List.of(
            "spring.thymeleaf.cache",
            "spring.freemarker.cache",
            "spring.mustache.servlet.cache",
            "spring.groovy.template.cache",
            "spring.template.provider.cache",
            "spring.web.resources.chain.cache");

    private final Turns turns = new Turns();
    private final Home home;
    private final Container container;
    private final AdminServer admin;
    private volatile String appPath = "/";
    private @Nullable Thread loopThread;

    /**
     * Binds the ports.
     *
     * @param given the home whose conf/ and lib/ apply
     * @param flags server settings
     */
    public DevServer(Home home, @Nullable Home given, Map<String, String> flags, boolean isDebugged)
            throws IOException, Refusal {
        this.home = home;
        Optional<URI> running = AdminFiles.runningAddress(home);
        if (running.isPresent()) {
            throw new Refusal("berth dev serves this project already.", "berth status, in its folder, shows that one.");
        }
        DevHome.prepare(home, given);
        CACHES.forEach(key -> System.getProperties().putIfAbsent(key, "false"));
        List<Feature> features = new ArrayList<>(Features.all());
        features.add(new DevFeature(new DevHandler(turns, () -> appPath), isDebugged));
        List<Setting<?>> known = new ArrayList<>(KnownSettings.ofServer(features));
        known.addAll(AdminSettings.SERVER);
        Map<String, String> fixed = new HashMap<>(flags);
        fixed.putAll(Map.of("host", "127.0.0.1", "admin-host", "127.0.0.1"));
        Settings settings = Settings.ofServer(home, known, fixed, System.getenv())
                .orElse(Map.of("drain-time", "500ms", "websocket-drain-time", "0s", "prepared-time", "1d"));
        container = new Container(home, settings, features);
        admin = AdminServer.open(container, home, settings);
        // For SIGHUP, which comes as the terminal is closed. The sessions must still be saved.
        Runtime.getRuntime().addShutdownHook(new Thread(container::close, "berth-shutdown"));
        container.start();
        admin.start();
    }

    /** Begins to follow the project, and returns what asks for a new generation. */
    public Runnable serve(Project.Finder finder, Project project, String name)
            throws IOException, BuildFailure, Refusal {
        DropFolder.checkName(name);
        appPath = AppName.path(name);
        DevLoop loop = new DevLoop(finder, project, DevHome.scratch(home), new ServedApp(container, home, name), turns);
        loopThread = DaemonThreads.start("berth-dev", loop::run);
        Log.info("Berth listens on " + container.uri());
        Log.info("the admin port is " + admin.uri() + "; berth console prints a link to its page");
        var unused = turns.request()
                .thenRun(() -> Log.info(
                        "ready; saves show by themselves, and Enter starts a new generation",
                        container
                                .uri()
                                .resolve(URIUtil.encodePath(appPath.replaceFirst("/?$", "/")))
                                .toString()));
        return loop::renew;
    }

    @Override
    public void close() throws IOException {
        if (loopThread != null) {
            loopThread.interrupt();
        }
        container.close();
        admin.close();
        DevHome.clear(home);
    }
}
