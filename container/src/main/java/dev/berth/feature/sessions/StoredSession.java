package dev.berth.feature.sessions;

import dev.berth.feature.sessions.SessionTable.Row;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;

/** This node's copy of a session in the database. Requests that overlap on this node share it. */
final class StoredSession extends LiveSession {
    private final AtomicLong snapshotCounter = new AtomicLong();
    private final Object writeLock = new Object();
    private final SessionTable table;
    private final SessionCodec codec;

    /** The row as this copy last loaded or saved it. It is null before the first save and after the deletion. */
    private @Nullable Row stored;

    private long storedSnapshot;
    private @Nullable String failure;

    StoredSession(BerthSessionHandler handler, SessionData data, SessionTable table) {
        super(handler, data);
        this.table = table;
        codec = handler.codec;
    }

    /**
     * Deserialises the row, and serialises the result again as the baseline for detecting changes. The row's own bytes
     * would not do: a HashMap, for example, may be written differently once it has been read back.
     */
    void load(Row row) {
        codec.deserialize(row.session().attributes(), null, this);
        Row unchanged = new Row(codec.serialize(this), row.version());
        synchronized (writeLock) {
            stored = unchanged;
        }
    }

    /** Whether this copy is at least as new as the row, and has no change that failed to be saved. */
    boolean isCurrent(Row row) {
        synchronized (writeLock) {
            return failure == null && stored != null && stored.version() >= row.version();
        }
    }

    /** Saves any change, including one that was made to an attribute's object without calling setAttribute. */
    void save() {
        if (isInvalidOrInvalidating()) {
            delete();
            return;
        }
        // The app's objects are serialised outside the lock, since they may take the app's locks and deadlock. Two
        // saves can therefore race, and the counter stops the older snapshot from overwriting the newer.
        long snapshot = snapshotCounter.incrementAndGet();
        codec.passivate(this);
        SerializedSession current = codec.serialize(this);
        codec.activate(this);
        synchronized (writeLock) {
            if (snapshot > storedSnapshot && !isInvalidOrInvalidating()) {
                write(current);
                storedSnapshot = snapshot;
            }
        }
    }

    private void write(SerializedSession current) {
        Row old = stored;
        if (old != null && hasSameContent(old.session(), current)) {
            return;
        }
        if (failure != null) {
            throw new SessionUnavailable(failure);
        }
        Row row = new Row(current, Math.max(System.currentTimeMillis(), old == null ? 0 : old.version() + 1));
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
        synchronized (writeLock) {
            if (stored != null) {
                table.delete(stored.session().id());
                stored = null;
            }
        }
    }

    private static boolean hasSameContent(SerializedSession one, SerializedSession other) {
        return one.id().equals(other.id())
                && one.maxInactive() == other.maxInactive()
                && Arrays.equals(one.attributes(), other.attributes());
    }

    /** Called at the end of an access through HttpSession.Accessor, which has no response to trigger a save. */
    @Override
    public void release() {
        save();
    }

    /**
     * Deletes the row at once, since a session may be invalidated outside any of its requests. If that fails within a
     * request, {@link SaveBeforeResponse} tries again.
     */
    @Override
    public void finishInvalidate() {
        try {
            super.finishInvalidate();
        } finally {
            try {
                delete();
            } catch (SessionUnavailable ignored) {
                // SessionDatabase has logged the failure.
            }
        }
    }
}
