package dev.berth.feature.sessions;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** A fair lock for each session id, which exists only while someone wants it. */
final class SessionLocks {
    private final ConcurrentHashMap<String, Turn> wanted = new ConcurrentHashMap<>();

    Turn take(String id) {
        Turn turn = wanted.compute(id, (key, known) -> {
            Turn result = known == null ? new Turn(key) : known;
            result.takers++;
            return result;
        });
        turn.lock.lock();
        return turn;
    }

    boolean isTaken(String id) {
        return wanted.containsKey(id);
    }

    final class Turn implements AutoCloseable {
        private final ReentrantLock lock = new ReentrantLock(true);
        private final String id;
        private int takers;

        private Turn(String id) {
            this.id = id;
        }

        @Override
        public void close() {
            lock.unlock();
            wanted.compute(id, (key, known) -> --takers == 0 ? null : known);
        }
    }
}
