package dev.berth.core.loading;

import dev.berth.core.loading.ClassSource.ClassFile;
import dev.berth.core.loading.Origin.Copy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The classes that two sources both have. Asking loads nothing.
 *
 * @param classes all of them, by name
 * @param differing those whose bytes differ
 */
public record Conflict(
        String winner,
        String winnerLoader,
        String shadowed,
        String shadowedLoader,
        List<String> classes,
        List<String> differing) {

    private record Place(Copy copy, ClassSource source) {}

    public static List<Conflict> in(AppLoader app) {
        Map<String, Place> first = new HashMap<>();
        Map<List<Copy>, Conflict> pairs = new LinkedHashMap<>();
        try {
            for (BerthLoader loader : app.searchOrder()) {
                for (ClassSource source : loader.own.sources()) {
                    Place here = new Place(new Copy(loader.getName(), Origin.shown(source.path.toString())), source);
                    for (String path : source.classFiles().stream().sorted().toList()) {
                        compare(app, path, first.putIfAbsent(path, here), here, pairs);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(pairs.values());
    }

    private static void compare(
            AppLoader app, String path, @Nullable Place earlier, Place here, Map<List<Copy>, Conflict> pairs)
            throws IOException {
        DelegationRule rule = DelegationRule.of(path);
        boolean fromDelegate = rule.delegateFirst && rule.delegate().getResource(path) != null;
        Copy winner = fromDelegate ? Origin.of(app, path).winner() : earlier == null ? null : earlier.copy();
        if (winner == null) {
            return;
        }
        Conflict conflict = pairs.computeIfAbsent(
                List.of(winner, here.copy()),
                pair -> new Conflict(
                        winner.source(),
                        winner.loader(),
                        here.copy().source(),
                        here.copy().loader(),
                        new ArrayList<>(),
                        new ArrayList<>()));
        String name = path.substring(0, path.length() - 6).replace('/', '.');
        conflict.classes().add(name);
        ClassFile copy = here.source().read(path);
        try (InputStream used = app.getResourceAsStream(path)) {
            if (used == null || copy == null || !Arrays.equals(used.readAllBytes(), copy.bytes())) {
                conflict.differing().add(name);
            }
        }
    }
}
