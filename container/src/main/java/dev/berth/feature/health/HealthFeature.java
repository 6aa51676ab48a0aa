package dev.berth.feature.health;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** Checks the health path of a generation that has just started, if the app's settings name one. */
public final class HealthFeature implements Feature {
    private static final Setting<String> PATH =
            new Setting<>("health-path", "", "a path within the app, such as /health", HealthFeature::parsePath);
    private static final Setting<Duration> TIME = Setting.duration("health-time", "10s");

    private Server server;

    @Override
    public List<Setting<?>> appSettings() {
        return List.of(PATH, TIME);
    }

    @Override
    public void open(Home home, Settings settings, WebServer web) {
        server = web.jetty();
        server.insertHandler(new Handler.Wrapper() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                return request.getConnectionMetaData().getConnector() instanceof HealthCheck check
                        ? check.app.handle(request, response, callback)
                        : super.handle(request, response, callback);
            }
        });
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        String path = generation.appSettings().get(PATH);
        if (path.isEmpty()) {
            return Hooks.NONE;
        }
        String target = generation.context().getRequestContextPath() + path;
        return new Hooks() {
            @Override
            public void afterStart(Request.Handler app) throws Refusal, InterruptedException {
                new HealthCheck(server, app)
                        .awaitHealthy(target, generation.appSettings().get(TIME));
            }
        };
    }

    private static String parsePath(String value) {
        if (!value.isEmpty() && !value.startsWith("/")) {
            throw new IllegalArgumentException();
        }
        return URI.create(value).toASCIIString();
    }
}
