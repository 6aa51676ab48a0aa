package dev.berth.core.snapshot;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What was found out about content lately, by its digest. */
final class Memo<T> extends LinkedHashMap<String, T> {
    private static final int LIMIT = 4096;

    private Memo() {
        super(16, 0.75f, true);
    }

    static <T> Map<String, T> create() {
        return Collections.synchronizedMap(new Memo<>());
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<String, T> eldest) {
        return size() > LIMIT;
    }
}
