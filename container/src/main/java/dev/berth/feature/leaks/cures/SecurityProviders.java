package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import java.security.Provider;
import java.security.Security;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Removes the app's security providers. The JDK ignores a second provider of the same name, so a running app that added
 * its own copy is in fact using this one. A new instance of that app's class then takes its place; if none can be
 * created, this one stays.
 */
final class SecurityProviders implements Cure {
    private static final String ADVICE =
            "Move the provider's jar to lib/, or call Security.removeProvider in contextDestroyed.";

    @Override
    public void apply(CureContext context) {
        if (Jdk.inUse("sun.security.jca.Providers").isEmpty()) {
            return;
        }
        for (Provider provider : loaded()) {
            if (context.scope.owns(provider)) {
                remove(context, provider);
            }
        }
    }

    private static void remove(CureContext context, Provider provider) {
        Optional<Class<?>> copy = runningCopy(context, provider.getClass().getName());
        Optional<Provider> replacement = copy.flatMap(SecurityProviders::create)
                .filter(created -> created.getName().equals(provider.getName()));
        if (copy.isPresent() && replacement.isEmpty() && !provider.getServices().isEmpty()) {
            return;
        }
        int position = List.of(Security.getProviders()).indexOf(provider) + 1;
        Security.removeProvider(provider.getName());
        replacement.ifPresent(created -> Security.insertProviderAt(created, position));
        context.report(
                replacement.isPresent()
                        ? "replacing security provider " + provider.getName() + " with a running app's copy"
                        : "removing security provider " + provider.getName(),
                ADVICE);
    }

    /** Security.getProviders would load every provider of the JDK. */
    private static List<Provider> loaded() {
        Object list = Jdk.require(Jdk.inUse("sun.security.jca.Providers").orElseThrow(), "providerList");
        return Stream.of((Object[]) Jdk.require(list, "configs"))
                .flatMap(config -> Stream.ofNullable((Provider) Jdk.get(config, "provider")))
                .toList();
    }

    private static Optional<Class<?>> runningCopy(CureContext context, String name) {
        Optional<Class<?>> newest = Optional.empty();
        for (ClassLoader loader : context.environment.runningLoaders().get()) {
            if (Jdk.call(loader, "findLoadedClass", name) instanceof Class<?> type && !context.scope.owns(type)) {
                newest = Optional.of(type);
            }
        }
        return newest;
    }

    private static Optional<Provider> create(Class<?> type) {
        try {
            return Jdk.create(type) instanceof Provider provider ? Optional.of(provider) : Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
