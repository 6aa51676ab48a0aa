package dev.berth.feature.websocket;

import dev.berth.core.config.Home;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.UsedApi;
import dev.berth.core.routing.WebServer;
import jakarta.servlet.ServletException;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Deploys a generation's endpoints, and closes its WebSockets when it retires. */
public final class WebSocketFeature implements Feature {
    private static final Setting<Duration> DRAIN_TIME = Setting.duration("websocket-drain-time", "3s");

    private Duration drainTime;

    @Override
    public List<Setting<?>> serverSettings() {
        return List.of(DRAIN_TIME);
    }

    @Override
    public void open(Home home, Settings settings, WebServer web) {
        drainTime = settings.get(DRAIN_TIME);
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        GenerationHooks hooks = new GenerationHooks(generation.context());
        generation.context().addServletContainerInitializer((none, api) -> hooks.deployIfUsed());
        return hooks;
    }

    private final class GenerationHooks implements Hooks {
        private final AppContext context;
        private volatile @Nullable WebSockets sockets;

        GenerationHooks(AppContext context) {
            this.context = context;
        }

        void deployIfUsed() throws ServletException {
            if (context.libraries().use(UsedApi.WEBSOCKET)) {
                sockets = new WebSockets(context);
            }
        }

        @Override
        public void afterStart(Request.Handler app) {
            if (sockets != null) {
                HandshakeFilter.mapLast(context.getServletHandler());
            }
        }

        @Override
        public void beforeDrain(Duration limit) {
            closeAfter(drainTime.compareTo(limit) < 0 ? drainTime : limit);
        }

        /** Closes again, because a handshake that was in progress may have opened a WebSocket during the drain. */
        @Override
        public void afterDrain() {
            closeAfter(Duration.ZERO);
        }

        private void closeAfter(Duration grace) {
            WebSockets open = sockets;
            if (open != null) {
                open.close(grace);
            }
        }
    }
}
