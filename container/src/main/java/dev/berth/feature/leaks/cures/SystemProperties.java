package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Removes system properties whose key or value is an object of the app's. Strings hold no loader, and stay. */
final class SystemProperties implements Cure {
    @Override
    public void apply(CureContext context) {
        Properties properties = System.getProperties();
        List<String> names = new ArrayList<>();
        for (Map.Entry<Object, Object> entry : List.copyOf(properties.entrySet())) {
            Object key = entry.getKey();
            Object value = entry.getValue();
            boolean text = key instanceof String && value instanceof String;
            if (!text && (context.scope.owns(key) || context.scope.wraps(value)) && properties.remove(key, value)) {
                names.add(key instanceof String name ? name : DisplayNames.of(key));
            }
        }
        names.forEach(name ->
                context.report("removing system property " + name, "Keep only strings in the system properties."));
    }
}
