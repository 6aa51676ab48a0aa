package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;

/**
 * Purges the JDK's cache of resource bundles. It holds the loader through bundles that are classes, and through the
 * exception from a bundle that failed to load.
 */
final class ResourceBundles implements Cure {
    @Override
    public void apply(CureContext context) {
        Jdk.inUse(ResourceBundle.class.getName()).ifPresent(type -> {
            List<String> names = new ArrayList<>();
            ((Map<?, ?>) Jdk.require(type, "cacheList")).values().removeIf(reference -> {
                Object bundle = Jdk.get(reference, "referent");
                return bundle != null && context.scope.owns(bundle) && names.add(DisplayNames.of(bundle));
            });
            ResourceBundle.clearCache(context.scope.loader());
            context.report(
                    "evicting", "resource bundle", names, "", "Call ResourceBundle.clearCache in contextDestroyed.");
        });
    }
}
