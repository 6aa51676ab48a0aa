package dev.berth.feature.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import dev.berth.feature.leaks.cures.Cures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each leak in two JVMs: one with the cures off, and one with them on. */
class CuresIT {
    private static final Map<Leak, RetiredLoader> UNCURED = new HashMap<>();

    private static ForkedJvm on;

    static List<Leak> leaks() {
        List<Leak> leaks = new ArrayList<>(Leaks.OF_THREADS);
        leaks.add(Runtime.version().feature() < 21 ? Leaks.GROUP : Leaks.VIRTUAL);
        leaks.addAll(Leaks.OF_REGISTRIES);
        return leaks;
    }

    @BeforeAll
    static void leakInBoth(@TempDir Path folder) throws Exception {
        List<Path> published = Published.jars(
                "org.quartz-scheduler:quartz:2.5.2",
                "com.squareup.okio:okio-jvm:3.18.2",
                "com.fasterxml.jackson.core:jackson-databind:2.23.0",
                "com.google.guava:guava:33.4.8-jre",
                "io.micrometer:micrometer-core:1.15.0");
        TestApp library = new TestApp().against(published).source(Leaks.LIBRARY);
        TestApp apps = new TestApp().against(published).against(library);
        leaks().forEach(leak -> apps.source(leak.source()));
        try (ForkedJvm off = new ForkedJvm(folder.resolve("off"), "cures-off=all", "verdict-time=1s")) {
            leak(off, library, apps, published);
            for (Leak leak : leaks()) {
                off.await(() -> assertThat(off.report(leak.loader()).verdict()).isNotEqualTo(Verdict.PENDING));
                UNCURED.put(leak, off.report(leak.loader()));
            }
        }
        on = new ForkedJvm(folder.resolve("on"), "cure-time=1s");
        leak(on, library, apps, published);
    }

    private static void leak(ForkedJvm jvm, TestApp library, TestApp apps, List<Path> published) throws Exception {
        List<Path> shared = new ArrayList<>(List.of(jvm.jar(library)));
        List<Path> bundled = new ArrayList<>(List.of(jvm.jar(apps)));
        published.forEach(jar -> (jar.getFileName().toString().matches("(quartz|okio).*") ? bundled : shared).add(jar));
        jvm.load("shared#1", "", shared);
        jvm.call("shared#1", "Lib", "start");
        for (Leak leak : leaks()) {
            jvm.load(leak.loader(), "shared#1", bundled);
            jvm.call(leak.loader(), leak.name(), "start");
        }
        for (Leak leak : leaks()) {
            jvm.retire(leak.loader());
        }
    }

    @AfterAll
    static void end() {
        Optional.ofNullable(on).ifPresent(ForkedJvm::close);
    }

    @ParameterizedTest
    @MethodSource("leaks")
    void leaksWithTheCureOff(Leak leak) {
        RetiredLoader report = UNCURED.get(leak);

        assertThat(report.verdict()).isEqualTo(Verdict.RETAINED);
        assertThat(report.holder() + "\n" + String.join("\n", report.chain())).contains(leak.holder());
        assertThat(report.cures()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("leaks")
    void unloadsWithTheCureOn(Leak leak) throws Exception {
        RetiredLoader report = on.await(leak.loader(), Verdict.UNLOADED);

        on.await(() -> assertThat(on.unloaded(leak.name())).isOne());
        // Any retirement makes the request thread drop its thread-locals, so another's may have come first.
        if (!leak.name().equals("Local")) {
            assertThat(report.cures()).extracting(AppliedCure::cure).contains(leak.cure());
        }
    }

    /** ExhaustionIT has the one for a full heap. */
    @Test
    void everyCureHasALeak() {
        assertThat(Stream.concat(leaks().stream(), Stream.of(Leaks.GROUP)).map(Leak::cure))
                .containsAll(Cures.NAMES.stream()
                        .filter(name -> !name.equals("static-fields"))
                        .toList());
    }
}
