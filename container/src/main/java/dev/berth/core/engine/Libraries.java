package dev.berth.core.engine;

import dev.berth.core.loading.UsedApi;
import java.util.List;
import java.util.stream.Stream;

/**
 * The class path of one generation, scanned.
 *
 * @param own WEB-INF/classes, then the app's jars in name order
 * @param ordered the same in the order of their web fragments, without those that web.xml leaves out
 * @param shared the jars of lib/
 */
public record Libraries(List<Library> own, List<Library> ordered, List<Library> shared) {
    static final Libraries NONE = new Libraries(List.of(), List.of(), List.of());

    /** The app's own, then those of lib/. */
    public List<Library> all() {
        return Stream.concat(own.stream(), shared.stream()).toList();
    }

    public boolean use(UsedApi api) {
        return all().stream()
                .anyMatch(library -> !library.scan().classesUsing(api).isEmpty());
    }
}
