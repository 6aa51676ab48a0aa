package dev.berth.feature.sessions;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One app's rows. An update is conditional on the row's version, which is its lastSavedTime, so that the last writer
 * does not simply win. Every method throws {@link SessionUnavailable} on failure.
 */
final class SessionTable {
    private final SessionDatabase database;
    private final String app;

    record Row(SerializedSession session, long version) {}

    SessionTable(SessionDatabase database, String app) {
        this.database = database;
        this.app = app;
    }

    @Nullable
    Row load(String id) {
        List<Row> rows = database.query(
                row -> new Row(
                        new SerializedSession(
                                id,
                                row.getLong("createTime"),
                                row.getLong("accessTime"),
                                row.getLong("lastAccessTime"),
                                row.getLong("maxInterval"),
                                row.getLong("expiryTime"),
                                row.getBytes("map"),
                                null),
                        row.getLong("lastSavedTime")),
                "select * from berth_sessions where sessionId = ? and contextPath = ?",
                id,
                app);
        return rows.isEmpty() ? null : rows.get(0);
    }

    void insert(Row row) {
        SerializedSession session = row.session();
        update(
                "insert into berth_sessions (sessionId, contextPath, virtualHost, lastNode, accessTime, lastAccessTime,"
                        + " createTime, cookieTime, lastSavedTime, expiryTime, maxInterval, map)"
                        + " values (?, ?, '0.0.0.0', '', ?, ?, ?, 0, ?, ?, ?, ?)",
                session.id(),
                app,
                session.accessed(),
                session.lastAccessed(),
                session.created(),
                row.version(),
                session.expiry(),
                session.maxInactive(),
                session.attributes());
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
        update("delete from berth_sessions where sessionId = ? and contextPath = ?", id, app);
    }

    /** When nodes race, this returns true on only one of them, which then notifies the listeners. */
    boolean deleteIfExpired(String id, long now) {
        return update(
                "delete from berth_sessions where expiryTime between 1 and ? and sessionId = ? and contextPath = ?",
                now,
                id,
                app);
    }

    List<String> expiredAt(long now) {
        if (!database.pollHasExpiredRows(app)) {
            return List.of();
        }
        return database.query(
                row -> row.getString(1),
                "select sessionId from berth_sessions where expiryTime between 1 and ? and contextPath = ?",
                now,
                app);
    }

    /** Returns whether a row was affected. */
    private boolean update(String sql, Object... values) {
        return !database.query(row -> true, sql + " returning 1", values).isEmpty();
    }
}
