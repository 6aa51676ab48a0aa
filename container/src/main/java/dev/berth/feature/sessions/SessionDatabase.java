package dev.berth.feature.sessions;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Log;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.session.DatabaseAdaptor;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.jspecify.annotations.Nullable;

/** The pool of connections to the session database, which may be down at any time, even when Berth starts. */
final class SessionDatabase extends AbstractLifeCycle {
    /** After a failure, requests fail at once for this long, instead of each waiting for its own time-out. */
    private static final Duration FAIL_FAST_TIME = Duration.ofMillis(500);

    /** Jetty's columns, with no limit on the length of an app's name. The lock stops nodes racing to create it. */
    private static final String CREATE_TABLE = """
            do $$ begin
                perform pg_advisory_xact_lock(hashtext('berth_sessions'));
                if to_regclass('berth_sessions') is null then
                    create table berth_sessions (
                        sessionId text, contextPath text, virtualHost text, lastNode text,
                        accessTime bigint, lastAccessTime bigint, createTime bigint, cookieTime bigint,
                        lastSavedTime bigint, expiryTime bigint, maxInterval bigint, map bytea,
                        primary key (sessionId, contextPath, virtualHost));
                    create index on berth_sessions (expiryTime);
                end if;
            end $$""";

    /** A row that has been expired for this long belongs to an app that no node serves, and is simply deleted. */
    private static final Duration ORPHANED_AFTER = Duration.ofDays(1);

    private static final String FIND_EXPIRED = """
            with orphans as (delete from berth_sessions where expiryTime between 1 and ?)
            select distinct contextPath from berth_sessions where expiryTime between 1 and ?""";

    final DatabaseAdaptor adaptor = new DatabaseAdaptor();

    private final Set<String> appsWithExpiredRows = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService scheduler =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("berth-sessions"));
    private final Duration sweepTime;
    private final DatabaseUrl url;
    private final HikariDataSource pool;
    private volatile State state = State.UNKNOWN;
    private volatile long lastOutcomeNanos;

    private enum State {
        UNKNOWN,
        UP,
        DOWN
    }

    SessionDatabase(DatabaseUrl url, Duration timeout, Duration sweepTime) {
        this.url = url;
        this.sweepTime = sweepTime;
        HikariConfig config = new HikariConfig();
        config.setPoolName("berth-sessions");
        config.setDriverClassName("org.postgresql.Driver");
        config.setJdbcUrl(url.address());
        config.addDataSourceProperty("ApplicationName", "Berth");
        config.addDataSourceProperty("socketTimeout", String.valueOf(Math.max(timeout.toSeconds(), 15)));
        url.parameters().forEach(config::addDataSourceProperty);
        config.setConnectionTimeout(Math.max(timeout.toMillis(), 250));
        config.setValidationTimeout(config.getConnectionTimeout());
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setThreadFactory(DaemonThreads.named("berth-sessions"));
        pool = new HikariDataSource(config);
        adaptor.setDatasource(pool);
    }

    Connection connect() throws SQLException {
        return pool.getConnection();
    }

    /** Runs statements. Any failure becomes a 503, and the log tells when failures begin and end. */
    <T extends @Nullable Object> T run(Callable<T> work) {
        long began = System.nanoTime();
        if (state == State.DOWN && began - lastOutcomeNanos < FAIL_FAST_TIME.toNanos()) {
            throw unavailable();
        }
        try {
            if (state != State.UP) {
                createTableIfAbsent();
            }
            T result = work.call();
            succeeded();
            return result;
        } catch (Exception e) {
            failed(began, e);
            throw unavailable();
        }
    }

    /** Whether the last query found expired rows of this app. The call clears that flag. */
    boolean pollHasExpiredRows(String app) {
        return appsWithExpiredRows.remove(app);
    }

    @Override
    protected void doStart() {
        var unused =
                scheduler.scheduleWithFixedDelay(this::findExpiredRows, 0, sweepTime.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    protected void doStop() {
        scheduler.shutdownNow();
        pool.close();
    }

    /** Runs one query for all apps. It also gets a wrong address or password logged before any request fails. */
    private void findExpiredRows() {
        long now = System.currentTimeMillis();
        try {
            appsWithExpiredRows.addAll(run(() -> {
                try (Connection connection = connect();
                        PreparedStatement statement = connection.prepareStatement(FIND_EXPIRED)) {
                    statement.setLong(1, now - ORPHANED_AFTER.toMillis());
                    statement.setLong(2, now);
                    ResultSet rows = statement.executeQuery();
                    List<String> apps = new ArrayList<>();
                    while (rows.next()) {
                        apps.add(rows.getString(1));
                    }
                    return apps;
                }
            }));
        } catch (SessionUnavailable ignored) {
            // run has logged the failure.
        }
    }

    private synchronized void succeeded() {
        if (state != State.UP) {
            Log.info("HTTP sessions are kept in " + url);
        }
        lastOutcomeNanos = System.nanoTime();
        state = State.UP;
    }

    /** A failure does not count as an outage if another statement has succeeded since this one began. */
    private synchronized void failed(long began, Exception failure) {
        if (state == State.UP && lastOutcomeNanos - began > 0) {
            Log.warn("a statement failed in the session database " + url + ": " + reason(failure));
            return;
        }
        if (state != State.DOWN && isRunning()) {
            Log.warn(
                    "the session database " + url + " is unavailable: " + reason(failure),
                    "Requests that need a session fail with 503 until it is back.");
        }
        lastOutcomeNanos = System.nanoTime();
        state = State.DOWN;
    }

    private void createTableIfAbsent() throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(CREATE_TABLE);
            adaptor.adaptTo(connection.getMetaData());
        }
    }

    /** The pool's time-out exception has the driver's more useful one as its cause. */
    private static String reason(Throwable failure) {
        return failure.getCause() instanceof SQLException cause
                ? reason(cause)
                : failure instanceof SQLException ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    private static SessionUnavailable unavailable() {
        return new SessionUnavailable("The session database is unavailable. Please try again shortly.");
    }
}
