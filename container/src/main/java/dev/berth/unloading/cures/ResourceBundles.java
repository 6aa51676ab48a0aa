package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;

/** The JDK's cache of resource bundles holds those that are classes, and the exception of one that failed to load. */
final class ResourceBundles implements Cure {
    @Override
    public void apply(Patient patient) {
        Jdk.inUse(ResourceBundle.class.getName()).ifPresent(type -> {
            List<String> names = new ArrayList<>();
            ((Map<?, ?>) Jdk.require(type, "cacheList")).values().removeIf(reference -> {
                Object bundle = Jdk.get(reference, "referent");
                return bundle != null && patient.owner.owns(bundle) && names.add(Names.of(bundle));
            });
            ResourceBundle.clearCache(patient.owner.loader());
            patient.report(
                    "evicting", "resource bundle", names, "", "Call ResourceBundle.clearCache in contextDestroyed.");
        });
    }
}
