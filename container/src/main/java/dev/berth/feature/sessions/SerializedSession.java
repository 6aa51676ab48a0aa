package dev.berth.feature.sessions;

import org.eclipse.jetty.session.SessionData;
import org.jspecify.annotations.Nullable;

/**
 * A session that refers to no class loader. Times are in milliseconds, and the attributes are the bytes of {@link
 * SerializedAttributes}.
 *
 * @param shared the objects that those bytes may refer to
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record SerializedSession(
        String id,
        long created,
        long accessed,
        long lastAccessed,
        long maxInactive,
        long expiry,
        byte[] attributes,
        @Nullable SharedObjects shared) {

    static SerializedSession of(SessionData data, byte[] attributes, @Nullable SharedObjects shared) {
        return new SerializedSession(
                data.getId(),
                data.getCreated(),
                data.getAccessed(),
                data.getLastAccessed(),
                data.getMaxInactiveMs(),
                data.getExpiry(),
                attributes,
                shared);
    }

    SerializedSession with(byte[] otherAttributes) {
        return new SerializedSession(id, created, accessed, lastAccessed, maxInactive, expiry, otherAttributes, shared);
    }

    boolean isExpiredAt(long time) {
        return maxInactive > 0 && expiry <= time;
    }

    /** The id and the times, as Jetty keeps them. */
    SessionData withoutAttributes() {
        SessionData data = new SessionData(id, "", "", created, accessed, lastAccessed, maxInactive);
        data.setExpiry(expiry);
        data.setLastSaved(1); // Jetty takes a session that was never saved for a new one.
        return data;
    }
}
