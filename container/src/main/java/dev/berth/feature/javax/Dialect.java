package dev.berth.feature.javax;

import dev.berth.core.loading.ClassScan;
import dev.berth.core.loading.LibraryContents;
import dev.berth.core.loading.UsedApi;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which Servlet API some code is written for: javax.servlet, jakarta.servlet or neither. */
enum Dialect {
    NEITHER,
    JAVAX,
    JAKARTA;

    /** Returns the dialect for which there is evidence. Jakarta wins, since a jakarta app must never be converted. */
    static Dialect fromEvidence(Predicate<Dialect> hasEvidence) {
        if (hasEvidence.test(JAKARTA)) {
            return JAKARTA;
        }
        return hasEvidence.test(JAVAX) ? JAVAX : NEITHER;
    }

    Dialect combine(Dialect other) {
        return fromEvidence(dialect -> dialect == this || dialect == other);
    }

    /** The classes that refer to a type of this dialect. A string constant does not count. */
    Set<String> referencingClassesIn(ClassScan scan) {
        return scan.classesUsing(this == JAVAX ? UsedApi.JAVAX_SERVLET : UsedApi.JAKARTA_SERVLET);
    }

    /** A servlet, filter, listener or WebSocket endpoint that an annotation of this dialect declares. */
    Optional<String> componentIn(ClassScan scan) {
        return Stream.of(
                        ".servlet.annotation.WebServlet",
                        ".servlet.annotation.WebFilter",
                        ".servlet.annotation.WebListener",
                        ".websocket.server.ServerEndpoint")
                .flatMap(annotation -> scan.byAnnotation().getOrDefault(prefix() + annotation, List.of()).stream())
                .findFirst();
    }

    boolean hasInitializerIn(LibraryContents jar) {
        return !jar.providersOf(prefix() + ".servlet.ServletContainerInitializer")
                .isEmpty();
    }

    private String prefix() {
        return this == JAVAX ? "javax" : "jakarta";
    }
}
