package dev.berth.feature.sessions;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jetty.session.JDBCSessionDataStore;
import org.eclipse.jetty.session.SessionContext;
import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;

/**
 * One app's rows, through Jetty's JDBC store. Jetty's update lets the last writer win, so here it is conditional on
 * the row's version, which is its lastSavedTime. Every method throws {@link SessionUnavailable} on failure.
 */
final class SessionTable {
    private static final String BYTES_ATTRIBUTE = "bytes";

    private final SessionDatabase database;
    private final String app;
    private final Store store;

    record Row(SerializedSession session, long version) {}

    SessionTable(SessionDatabase database, String app) {
        this.database = database;
        this.app = app;
        store = new Store(database, app);
    }

    @Nullable
    Row load(String id) {
        SessionData data = database.<@Nullable SessionData>run(() -> store.doLoad(id));
        return data == null ? null : new Row(SerializedSession.of(data, bytesOf(data)), data.getLastSaved());
    }

    void insert(Row row) {
        SessionData data = row.session().withoutAttributes();
        data.setLastNode("");
        data.setLastSaved(row.version());
        data.setAttribute(BYTES_ATTRIBUTE, row.session().attributes());
        database.run(() -> {
            store.doStore(data.getId(), data, 0);
            return true;
        });
    }

    /** Returns false where another node has changed or ended the session. A new id takes effect in the same step. */
    boolean replace(Row old, Row row) {
        SerializedSession session = row.session();
        return update(
                "update berth_sessions set sessionId = ?, lastSavedTime = ?, maxInterval = ?, expiryTime = ?, map = ?"
                        + " where lastSavedTime = ? and sessionId = ? and contextPath = ?",
                session.id(),
                row.version(),
                session.maxInactive(),
                session.maxInactive() > 0 ? System.currentTimeMillis() + session.maxInactive() : 0,
                session.attributes(),
                old.version(),
                old.session().id(),
                app);
    }

    /** Records an access. The version stays the same, so that requests that only read never conflict. */
    void touch(String id, long now) {
        update(
                "update berth_sessions set lastAccessTime = accessTime, accessTime = ?,"
                        + " expiryTime = case when maxInterval > 0 then maxInterval + ? else 0 end"
                        + " where sessionId = ? and contextPath = ?",
                now,
                now,
                id,
                app);
    }

    void delete(String id) {
        database.run(() -> store.delete(id));
    }

    /** When nodes race, this returns true on only one of them, which then notifies the listeners. */
    boolean deleteIfExpired(String id, long now) {
        return update(
                "delete from berth_sessions where expiryTime between 1 and ? and sessionId = ? and contextPath = ?",
                now,
                id,
                app);
    }

    Set<String> expiredAt(long now) {
        return database.pollHasExpiredRows(app) ? database.run(() -> store.doGetExpired(now)) : Set.of();
    }

    private boolean update(String sql, Object... values) {
        return database.run(() -> {
            try (Connection connection = database.connect();
                    PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < values.length; i++) {
                    statement.setObject(i + 1, values[i]);
                }
                return statement.executeUpdate() > 0;
            }
        });
    }

    private static byte[] bytesOf(SessionData data) {
        return (byte[]) Objects.requireNonNull(data.getAttribute(BYTES_ATTRIBUTE));
    }

    /**
     * Jetty's store, with the attributes as opaque bytes. It is never started, since that needs the database to be up.
     */
    private static final class Store extends JDBCSessionDataStore {
        Store(SessionDatabase database, String app) {
            _dbAdaptor = database.adaptor;
            _sessionTableSchema = new SessionTableSchema() {
                {
                    setTableName("berth_sessions");
                    setDatabaseAdaptor(database.adaptor);
                }
            };
            // Jetty's own key for a context would be the same for /a/b and /a_b.
            _context = new SessionContext() {
                {
                    _canonicalContextPath = app;
                    _vhost = NULL_VHOST;
                    _workerName = "";
                }
            };
        }

        @Override
        protected void serializeAttributes(SessionData data, OutputStream out) throws IOException {
            out.write(bytesOf(data));
        }

        @Override
        protected void deserializeAttributes(SessionData data, InputStream in) throws IOException {
            data.setAttribute(BYTES_ATTRIBUTE, in.readAllBytes());
        }
    }
}
