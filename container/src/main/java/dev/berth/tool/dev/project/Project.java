package dev.berth.tool.dev.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a project. It comes from Maven as JSON, so its paths are strings.
 *
 * @param name that of its WAR
 * @param modules those that Berth compiles, each after those that it depends on
 * @param folders what is copied into the app. Where two have the same file, the later one wins.
 * @param buildFiles the files from which this layout follows
 * @param sourceRoots where the files that a stack trace names may be
 * @param notes sentences for the log, on what is left out
 */
public record Project(
        String name,
        List<JavaModule> modules,
        List<Folder> folders,
        List<String> buildFiles,
        List<String> sourceRoots,
        List<String> notes) {

    public static final String CLASSES = "WEB-INF/classes/";
    public static final String LIB = "WEB-INF/lib/";

    /** Stands between a jar and its entry, as in {@code WEB-INF/lib/core.jar!/a/B.class}. */
    public static final String IN_JAR = "!/";

    /** Finds the layout, each time that it is asked. */
    @FunctionalInterface
    public interface Finder {
        Project find() throws BuildFailure, InterruptedException;
    }

    /**
     * Sources that are compiled together.
     *
     * @param id stands for its classes in the paths of later modules
     * @param target what comes before its classes' paths in the app; null where they are not packed
     * @param processorPath null where annotation processors are sought on the class path
     */
    public record JavaModule(
            String id,
            @Nullable String target,
            List<Folder> sources,
            String encoding,
            List<String> options,
            List<String> classPath,
            @Nullable List<String> processorPath) {}

    /**
     * A folder, or a single file.
     *
     * @param target what comes before its files' paths in the app, or the whole path of a single file
     * @param includes Ant patterns; none includes all
     */
    public record Folder(
            String path,
            String target,
            Kind kind,
            List<String> includes,
            List<String> excludes,
            @Nullable ResourceFilter filter) {

        public static Folder of(String path, String target, Kind kind) {
            return new Folder(path, target, kind, List.of(), List.of(), null);
        }
    }

    public enum Kind {
        /** People edit it. */
        SOURCE,
        /** A build writes it. While a clean has emptied it, what it last held still counts. */
        OUTPUT,
        /** What Maven's plugins have generated among other files. It is read once. */
        GENERATED,
        /** A WAR that the project's own files are laid over. It is read once. */
        OVERLAY
    }
}
