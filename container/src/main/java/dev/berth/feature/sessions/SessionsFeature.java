package dev.berth.feature.sessions;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.jspecify.annotations.Nullable;

/** The HTTP sessions of all apps. It starts and stops with the server. */
public final class SessionsFeature {
    private final Map<String, SessionHandOver> apps = new ConcurrentHashMap<>();
    private final Map<String, DetachedSessions> shelves = new ConcurrentHashMap<>();
    private final Home home;
    private final @Nullable SessionDatabase database;

    /** Refuses a malformed database URL, but not a database that is down. */
    public SessionsFeature(Server server, Home home, Settings settings) throws Refusal {
        this.home = home;
        String url = settings.get(SessionSettings.DATABASE);
        Duration sweepTime = Duration.ofMillis(
                Math.max(settings.get(SessionSettings.SWEEP_TIME).toMillis(), 50));
        database = url.isEmpty()
                ? null
                : new SessionDatabase(DatabaseUrl.parse(url), settings.get(SessionSettings.DATABASE_TIME), sweepTime);
        if (database != null) {
            server.addBean(database, true);
        }
        server.addBean(new Sweeper(server, sweepTime), true);
    }

    /** Gives a context that has not started its session handler, with the cookie defaults. */
    public GenerationSessions install(String app, String generationName, WebAppContext context) {
        SessionHandOver generations = apps.computeIfAbsent(app, name -> new SessionHandOver());
        BerthSessionHandler keeper = database == null
                ? new MemorySessionHandler(
                        generationName, context, generations, shelves.computeIfAbsent(app, this::shelf))
                : new DatabaseSessionHandler(generationName, context, generations, new SessionTable(database, app));
        context.setSessionHandler(keeper);
        return new GenerationSessions(keeper);
    }

    private DetachedSessions shelf(String app) {
        return new DetachedSessions(
                app, home.data().resolve(app).resolve("sessions").resolve("sessions.bin"));
    }

    /** Each app is swept on a pool thread, since its listeners may block or leave thread-locals behind. */
    private final class Sweeper extends AbstractLifeCycle {
        private final Server server;
        private final Duration interval;

        Sweeper(Server server, Duration interval) {
            this.server = server;
            this.interval = interval;
        }

        @Override
        protected void doStart() {
            server.getScheduler().schedule(this::sweep, interval);
        }

        private void sweep() {
            if (isRunning()) {
                doStart();
                apps.values().forEach(app -> app.sweepOn(server.getThreadPool()));
            }
        }
    }
}
