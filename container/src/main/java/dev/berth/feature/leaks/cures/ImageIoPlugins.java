package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.spi.IIORegistry;

/** Deregisters the app's ImageIO plug-ins. */
final class ImageIoPlugins implements Cure {
    @Override
    public void apply(CureContext context) {
        if (Jdk.inUse("javax.imageio.spi.IIORegistry").isEmpty()) {
            return;
        }
        IIORegistry registry = IIORegistry.getDefaultInstance();
        List<Object> own = new ArrayList<>();
        registry.getCategories()
                .forEachRemaining(category ->
                        registry.getServiceProviders(category, false).forEachRemaining(own::add));
        own.removeIf(plugin -> !context.scope.owns(plugin));
        own.forEach(registry::deregisterServiceProvider);
        context.report(
                "deregistering",
                "ImageIO plug-in",
                own.stream().map(DisplayNames::of).toList(),
                "",
                "Call IIORegistry.deregisterServiceProvider in contextDestroyed, or move the plug-in to lib/.");
    }
}
