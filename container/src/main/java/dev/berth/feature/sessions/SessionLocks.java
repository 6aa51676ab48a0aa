package dev.berth.feature.sessions;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** A fair lock for each session id, which exists only while a thread holds it or waits for it. */
final class SessionLocks {
    private final ConcurrentHashMap<String, IdLock> locks = new ConcurrentHashMap<>();

    IdLock lock(String id) {
        IdLock idLock = locks.compute(id, (key, existing) -> {
            IdLock result = existing == null ? new IdLock(key) : existing;
            result.references++;
            return result;
        });
        idLock.lock.lock();
        return idLock;
    }

    boolean isLocked(String id) {
        return locks.containsKey(id);
    }

    final class IdLock implements AutoCloseable {
        private final ReentrantLock lock = new ReentrantLock(true);
        private final String id;
        private int references;

        private IdLock(String id) {
            this.id = id;
        }

        @Override
        public void close() {
            lock.unlock();
            locks.compute(id, (key, existing) -> --references == 0 ? null : existing);
        }
    }
}
