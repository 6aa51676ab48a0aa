package dev.berth.core.loading;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** What a loader must know of a jar before it opens it: its folders, its manifest, and whether it is signed. */
record JarIndex(Set<String> folders, @Nullable Manifest manifest, boolean signed) {
    private static final String VERSIONS = "META-INF/versions/";

    static JarIndex of(JarFile jar) throws IOException {
        Set<String> folders = new HashSet<>();
        boolean signed = false;
        for (JarEntry entry : Collections.list(jar.entries())) {
            String name = entry.getName();
            folders.add(DelegationRule.folder(name));
            if (name.startsWith(VERSIONS)) {
                folders.add(DelegationRule.folder(name.substring(name.indexOf('/', VERSIONS.length()) + 1)));
            }
            signed |= name.regionMatches(true, 0, "META-INF/", 0, 9)
                    && name.toUpperCase(Locale.ROOT).endsWith(".SF");
        }
        Manifest manifest = jar.getManifest();
        // A copy, since the jar's own manifest refers to its verifier.
        return new JarIndex(folders, manifest == null ? null : new Manifest(manifest), signed);
    }

    /** The relative URLs that the manifest adds to the class path. */
    List<String> classPath() {
        String value = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        return value == null || value.isBlank()
                ? List.of()
                : List.of(value.strip().split("\\s+"));
    }

    long bytes() {
        return 120L * folders.size()
                + (manifest == null ? 0 : 8000 + 500L * manifest.getEntries().size());
    }
}
