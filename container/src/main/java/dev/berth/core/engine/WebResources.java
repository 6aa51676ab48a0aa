package dev.berth.core.engine;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.resource.PathResource;
import org.eclipse.jetty.util.resource.Resource;
import org.jspecify.annotations.Nullable;

/**
 * The files of an app's root and of its jars' {@code META-INF/resources}, by decoded path. A path finds a file only by
 * that file's exact name, so no string leads out of the root or around a constraint.
 */
final class WebResources {
    private static final Pattern SLASHES = Pattern.compile("/{2,}");

    private final Supplier<Resource> bases;
    private final ExactNames names;

    WebResources(Path realRoot, Supplier<Resource> bases) {
        this.bases = bases;
        this.names = new ExactNames(realRoot);
    }

    /** What has this path, in the root first and then in the jars. */
    List<Resource> find(String path) {
        String normal = normalize(path);
        List<Resource> found = new ArrayList<>();
        if (normal == null) {
            return found; // It leads above the root.
        }
        for (Resource base : bases.get()) {
            try {
                Resource resource = base.resolve(URIUtil.encodePath(normal));
                if (resource != null && resource.exists() && hasExactName(resource, normal)) {
                    found.add(resource);
                }
            } catch (IllegalArgumentException noFileHasSuchAName) {
                // For example, it has a NUL character.
            }
        }
        return found;
    }

    /** Quicker than {@link #find}, since it does not tell an alias from a file. Serving the file does that. */
    boolean mayBeFile(String path) {
        for (Resource base : bases.get()) {
            try {
                if (Files.isRegularFile(base.getPath().resolve("." + path))) {
                    return true;
                }
            } catch (InvalidPathException noFileHasSuchAName) {
                // For example, it has an accent that the JVM's locale cannot spell.
            }
        }
        return false;
    }

    /** The paths of what a folder holds. Those of folders end in a slash. */
    Set<String> list(String folder) {
        String prefix = normalize(folder + "/");
        Set<String> paths = new TreeSet<>();
        for (Resource part : find(folder)) {
            part.list().forEach(each -> paths.add(prefix + each.getFileName() + (each.isDirectory() ? "/" : "")));
        }
        return paths;
    }

    /** Whether a resource that Jetty has found for a path has just that name. A folder may have parts in several jars. */
    boolean hasExactName(Resource resource, String path) {
        for (Resource part : resource) {
            Path real = part instanceof PathResource file ? file.getRealPath() : null;
            boolean exact = real != null && names.isExact(part.getPath(), real) && containsPathAsSpelled(real, path);
            if (!exact && part.exists()) {
                return false;
            }
        }
        return true;
    }

    /** Null where the path leads above the root. */
    private static @Nullable String normalize(String path) {
        return URIUtil.normalizePath(SLASHES.matcher(path).replaceAll("/"));
    }

    /**
     * Java drops the slash from {@code page.jsp/}, and on macOS it may recompose accents. The name need not end with the
     * path, since Jetty may offer {@code a.css.gz} for {@code a.css}.
     */
    private static boolean containsPathAsSpelled(Path real, String path) {
        String name = path.endsWith("/") && Files.isDirectory(real) ? real + "/" : real.toString();
        return name.contains(path);
    }
}
