package dev.berth.feature.sessions;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.berth.core.config.DaemonThreads;
import dev.berth.core.config.Faults;
import dev.berth.core.config.Log;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.postgresql.ds.PGSimpleDataSource;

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
        config.setDataSource(dataSource(url, timeout));
        config.setConnectionTimeout(Math.max(timeout.toMillis(), 500));
        // A dead connection must leave time to try another.
        config.setValidationTimeout(config.getConnectionTimeout() / 2);
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setThreadFactory(DaemonThreads.named("berth-sessions"));
        pool = new HikariDataSource(config);
    }

    /** Given a URL, the pool would set DriverManager's login timeout, which every app's drivers obey. */
    private static DataSource dataSource(DatabaseUrl url, Duration timeout) {
        Properties properties = new Properties();
        properties.setProperty("ApplicationName", "Berth");
        properties.setProperty("socketTimeout", String.valueOf(Math.max(timeout.toSeconds(), 15)));
        properties.setProperty("loginTimeout", String.valueOf(timeout.toSeconds() + 1));
        // Behind PgBouncer the next transaction may run on another connection, which knows no statement of this one.
        properties.setProperty("prepareThreshold", "0");
        properties.putAll(url.parameters());
        return new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = new org.postgresql.Driver().connect(url.address(), properties);
                return Objects.requireNonNull(connection);
            }
        };
    }

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Runs one statement. Any failure becomes a 503, and the log tells when failures begin and end. */
    <T> List<T> query(RowReader<T> reader, String sql, Object... values) {
        long began = System.nanoTime();
        if (state == State.DOWN && began - lastOutcomeNanos < FAIL_FAST_TIME.toNanos()) {
            throw unavailable();
        }
        try {
            if (state != State.UP) {
                execute(reader, CREATE_TABLE);
            }
            List<T> rows = execute(reader, sql, values);
            succeeded();
            return rows;
        } catch (SQLException | RuntimeException e) {
            failed(began, e);
            throw unavailable();
        }
    }

    /**
     * At a stricter isolation level, two requests that touch one row would fail each other. The level goes with each
     * transaction, in the same round trip, since a connection's own would not last behind PgBouncer.
     */
    private <T> List<T> execute(RowReader<T> reader, String sql, Object... values) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            try (PreparedStatement statement =
                    connection.prepareStatement("begin isolation level read committed; " + sql + "; commit")) {
                for (int i = 0; i < values.length; i++) {
                    statement.setObject(i + 1, values[i]);
                }
                statement.execute();
                List<T> rows = new ArrayList<>();
                if (statement.getMoreResults()) {
                    for (ResultSet row = statement.getResultSet(); row.next(); ) {
                        rows.add(reader.read(row));
                    }
                }
                return rows;
            } catch (SQLException e) {
                // It may be left in the failed transaction.
                pool.evictConnection(connection);
                throw e;
            }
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
            appsWithExpiredRows.addAll(
                    query(row -> row.getString(1), FIND_EXPIRED, now - ORPHANED_AFTER.toMillis(), now));
        } catch (SessionUnavailable ignored) {
            // query has logged the failure.
        } catch (Error fault) {
            Faults.survive(fault);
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
