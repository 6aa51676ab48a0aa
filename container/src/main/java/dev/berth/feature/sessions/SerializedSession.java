package dev.berth.feature.sessions;

import org.eclipse.jetty.session.SessionData;

/**
 * A session that refers to no class loader. Times are in milliseconds, and the attributes are the bytes of {@link
 * SerializedAttributes}.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record SerializedSession(
        String id, long created, long accessed, long lastAccessed, long maxInactive, long expiry, byte[] attributes) {

    static SerializedSession of(SessionData data, byte[] attributes) {
        return new SerializedSession(
                data.getId(),
                data.getCreated(),
                data.getAccessed(),
                data.getLastAccessed(),
                data.getMaxInactiveMs(),
                data.getExpiry(),
                attributes);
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
