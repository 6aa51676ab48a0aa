package dev.berth.tool.dev.build;

import dev.berth.core.config.Words;
import dev.berth.core.watch.Folders;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.ErrorReport;
import dev.berth.tool.dev.project.ErrorReport.Excerpt;
import dev.berth.tool.dev.project.Project;
import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.JavaModule;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** The JDK's compiler for one module. Its jars stay open, and its annotation processors loaded, from one run to the next. */
final class WarmCompiler implements Closeable {
    private static final int MOST_ERRORS = 20;

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final List<String> options;
    private final Charset charset;
    private final Path scratch;
    private final StandardJavaFileManager files;
    private final URLClassLoader processors;

    /**
     * Files are given by their paths on the class path.
     *
     * @param generated what annotation processors have made. After an error, those are the sources too.
     */
    record Output(
            Map<Path, Map<String, FileContent>> bySource,
            Map<String, FileContent> generated,
            @Nullable ErrorReport errors) {}

    WarmCompiler(JavaModule module, Path classes, Map<String, Path> classFolders, Path scratch)
            throws IOException, BuildFailure {
        if (javac == null) {
            throw new BuildFailure("This Java has no compiler.", "Run berth dev on a JDK.");
        }
        this.scratch = scratch;
        options = forThisJdk(module.options());
        charset = Charset.forName(module.encoding());
        List<Path> classPath = new ArrayList<>(List.of(classes));
        classPath.addAll(paths(module.classPath(), classFolders));
        List<Path> processorPath =
                module.processorPath() == null ? classPath : paths(module.processorPath(), classFolders);
        List<URL> urls = new ArrayList<>();
        for (Path path : processorPath) {
            urls.add(path.toUri().toURL());
        }
        processors = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        files = javac.getStandardFileManager(null, Locale.ROOT, charset);
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        if (module.processorPath() != null) {
            // Since Java 23, processors run only where something such as this asks for them.
            options.addAll(List.of("--processor-path", StringUtils.join(processorPath, File.pathSeparator)));
        }
    }

    Output compile(Map<Path, FileContent> sources) throws IOException {
        Folders.delete(scratch);
        Path classes = Files.createDirectories(scratch.resolve("classes"));
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
        files.setLocationFromPaths(
                StandardLocation.SOURCE_OUTPUT, List.of(Files.createDirectory(scratch.resolve("sources"))));
        List<Source> units = sources.entrySet().stream()
                .map(source ->
                        new Source(source.getKey(), new String(source.getValue().bytes(), charset)))
                .toList();
        ErrorReport errors = units.isEmpty() ? null : run(units);
        Map<Path, Map<String, FileContent>> bySource = new HashMap<>();
        units.forEach(unit -> bySource.put(unit.path, unit.classes));
        Path generated = errors == null ? classes : scratch;
        return new Output(
                bySource, new FolderReader(Folder.of(generated.toString(), "", Project.Kind.GENERATED)).read(), errors);
    }

    @Override
    public void close() throws IOException {
        try (processors) {
            files.close();
        }
    }

    private @Nullable ErrorReport run(List<Source> units) throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        StringWriter printed = new StringWriter();
        try {
            if (javac.getTask(printed, new Outputs(), diagnostics, options, null, units)
                    .call()) {
                return null;
            }
        } catch (IllegalArgumentException badOption) {
            return ErrorReport.of(
                    "The compiler refuses the project's options: " + badOption.getMessage() + ".",
                    "Berth runs on Java " + Runtime.version().feature() + ". JAVA_HOME chooses another JDK.");
        } catch (RuntimeException ofProcessor) {
            return new ErrorReport(
                    "An annotation processor failed.", "", List.of(), ExceptionUtils.getStackTrace(ofProcessor));
        }
        List<Diagnostic<? extends JavaFileObject>> errors = diagnostics.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                .toList();
        List<Excerpt> excerpts = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> error : errors.subList(0, Math.min(MOST_ERRORS, errors.size()))) {
            JavaFileObject file = error.getSource();
            if (file == null || file.getKind() != JavaFileObject.Kind.SOURCE) {
                printed.append(error.getMessage(Locale.ROOT)).append('\n');
            } else {
                excerpts.add(Excerpt.of(
                        file.getName(),
                        (int) error.getLineNumber(),
                        error.getMessage(Locale.ROOT),
                        file.getCharContent(true).toString()));
            }
        }
        return new ErrorReport(
                "The project does not compile: " + Words.count(errors.size(), "error") + ".",
                "",
                excerpts,
                printed.toString());
    }

    /** The release of the JDK itself is the default, and naming it makes javac read its list of releases on each run. */
    private static List<String> forThisJdk(List<String> given) {
        List<String> options = new ArrayList<>(given);
        int release = Collections.indexOfSubList(
                options, List.of("--release", String.valueOf(Runtime.version().feature())));
        if (release >= 0) {
            options.set(release, "--source");
        }
        return options;
    }

    private static List<Path> paths(List<String> entries, Map<String, Path> classFolders) {
        return entries.stream()
                .map(entry -> classFolders.getOrDefault(entry, Path.of(entry)))
                .toList();
    }

    /** A source as it was when Berth read it, whatever has been saved since. */
    private static final class Source extends SimpleJavaFileObject {
        final Path path;
        final Map<String, FileContent> classes = new HashMap<>();
        private final String text;

        Source(Path path, String text) {
            super(path.toUri(), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        JavaFileObject newClass(String name) {
            return new SimpleJavaFileObject(path.resolveSibling(name + ".class").toUri(), Kind.CLASS) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(name.replace('.', '/') + ".class", FileContent.of(toByteArray()));
                        }
                    };
                }
            };
        }
    }

    /** Hands each class to its source. Only what is generated goes to the disk. */
    private final class Outputs extends ForwardingJavaFileManager<StandardJavaFileManager> {
        Outputs() {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, @Nullable FileObject sibling)
                throws IOException {
            return kind == JavaFileObject.Kind.CLASS && sibling instanceof Source source
                    ? source.newClass(name)
                    : super.getJavaFileForOutput(location, name, kind, null);
        }

        /** javac closes the loader that it gets, so it gets an empty one in front of the real one. */
        @Override
        public ClassLoader getClassLoader(Location location) {
            return new URLClassLoader(new URL[0], processors);
        }
    }
}
