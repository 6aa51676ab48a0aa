package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.LoaderScope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that each JVM-wide default has had, oldest first, so that an earlier one can be put back. */
public final class DefaultsHistory {
    private static final int MAX_VALUES = 16;

    private final Map<String, List<Object>> values = new HashMap<>();

    /**
     * Records only the defaults that cannot be created again. It avoids reflection, which would slow the server's
     * start.
     */
    public DefaultsHistory() {
        add("System.out", System.out);
        add("System.err", System.err);
        add("System.in", System.in);
        add("System.props", System.getProperties());
    }

    /** Records the current values. Call it before code runs that may replace what another app has set. */
    public synchronized void note() {
        JvmDefault.ALL.forEach(each -> add(each.toString(), each.get()));
    }

    /** Returns the latest value that does not belong to the retired loader, or else the JDK's original. */
    synchronized @Nullable Object earlier(JvmDefault which, LoaderScope scope) throws ReflectiveOperationException {
        List<Object> history = history(which.toString());
        for (int i = history.size() - 1; i >= 0; i--) {
            if (!JvmDefault.isOwnedBy(scope, history.get(i))) {
                return history.get(i);
            }
        }
        return which.originalValue();
    }

    /**
     * Drops the retired loader's values. The memory keeps them weakly, since code that replaced one may still delegate
     * to it, and {@link Defaults#cut} must then recognise it.
     */
    synchronized void forget(LoaderScope scope, CureMemory memory) {
        for (JvmDefault each : JvmDefault.ALL) {
            List<Object> history = history(each.toString());
            Object earlier = null;
            for (Object value : List.copyOf(history)) {
                if (JvmDefault.isOwnedBy(scope, value)) {
                    history.removeIf(kept -> HeapWalk.same(kept, value));
                    memory.addSuperseded(each, value, earlier);
                } else {
                    earlier = value;
                }
            }
        }
    }

    private void add(String name, @Nullable Object value) {
        List<Object> history = history(name);
        if (value != null) {
            history.removeIf(each -> HeapWalk.same(each, value));
            history.add(value);
        }
        if (history.size() > MAX_VALUES) {
            history.remove(1);
        }
    }

    private List<Object> history(String name) {
        return values.computeIfAbsent(name, key -> new ArrayList<>());
    }
}
