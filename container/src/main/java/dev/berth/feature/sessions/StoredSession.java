package dev.berth.feature.sessions;

import dev.berth.feature.sessions.SessionTable.Row;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;

/** This node's copy of a session in the database. Requests that overlap on this node share it. */
final class StoredSession extends LiveSession {
    private final AtomicLong snapshots = new AtomicLong();
    private final Object writing = new Object();
    private final SessionTable table;
    private final SessionCodec codec;

    /** What the database has; null before the first save and after the end. */
    private @Nullable Row stored;

    private long storedSnapshot;
    private @Nullable String failure;

    StoredSession(BerthSessionHandler keeper, SessionData data, SessionTable table) {
        super(keeper, data);
        this.table = table;
        codec = keeper.codec;
    }

    /** Packs the session afresh as the mark of "unchanged", since a map that was read back may give other bytes. */
    void fill(Row row) {
        codec.deserialize(row.session().attributes(), this);
        Row unchanged = new Row(codec.serialize(this), row.version());
        synchronized (writing) {
            stored = unchanged;
        }
    }

    /** Whether this copy has all that the row has, and no change that failed to be saved. */
    boolean isCurrent(Row row) {
        synchronized (writing) {
            return failure == null && stored != null && stored.version() >= row.version();
        }
    }

    /** Brings the database up to date, also with objects that were changed in place. */
    void save() {
        if (isInvalidOrInvalidating()) {
            delete();
            return;
        }
        // No lock is held while the app's objects are serialised, since they may take locks of the app's.
        long snapshot = snapshots.incrementAndGet();
        codec.passivate(this);
        SerializedSession now = codec.serialize(this);
        codec.activate(this);
        synchronized (writing) {
            if (snapshot > storedSnapshot && !isInvalidOrInvalidating()) {
                write(now);
                storedSnapshot = snapshot;
            }
        }
    }

    private void write(SerializedSession now) {
        Row old = stored;
        if (old != null && same(old.session(), now)) {
            return;
        }
        if (failure != null) {
            throw new SessionUnavailable(failure);
        }
        Row row = new Row(now, Math.max(System.currentTimeMillis(), old == null ? 0 : old.version() + 1));
        try {
            if (old == null) {
                table.insert(row);
            } else if (!table.replace(old, row)) {
                throw new SessionUnavailable("Another request changed your session meanwhile. Please try again.");
            }
            stored = row;
        } catch (SessionUnavailable e) {
            failure = e.getReason();
            throw e;
        }
    }

    private void delete() {
        synchronized (writing) {
            if (stored != null) {
                table.delete(stored.session().id());
                stored = null;
            }
        }
    }

    private static boolean same(SerializedSession one, SerializedSession other) {
        return one.id().equals(other.id())
                && one.maxInactive() == other.maxInactive()
                && Arrays.equals(one.attributes(), other.attributes());
    }

    /** The end of an access through HttpSession.Accessor. */
    @Override
    public void release() {
        save();
    }

    /** Any code may end a session, also outside its requests. Within one, the save before the answer tries again. */
    @Override
    public void finishInvalidate() {
        try {
            super.finishInvalidate();
        } finally {
            try {
                delete();
            } catch (SessionUnavailable ignored) {
                // It is in the log.
            }
        }
    }
}
