package dev.berth.core.engine;

import dev.berth.core.config.Refusal;
import dev.berth.core.loading.SharedLoader;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** What {@code lib/} holds, read once for each shared loader and not once for each app. */
final class SharedLibraries {
    private final Map<SharedLoader, List<Library>> known = new WeakHashMap<>();

    synchronized List<Library> of(SharedLoader loader) throws Refusal {
        List<Library> libraries = known.get(loader);
        if (libraries == null) {
            libraries = Library.of(loader, Map.of());
            known.put(loader, libraries);
        }
        return libraries;
    }
}
