package dev.berth.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles source text in memory, against the Jakarta APIs that Berth supplies. */
final class Javac {
    private static final String IMPORTS = "import java.io.*; import java.nio.file.*; import java.util.*;"
            + " import java.util.concurrent.*; import java.util.concurrent.atomic.*;";
    private static final String SERVLET_IMPORTS =
            "import jakarta.servlet.*; import jakarta.servlet.annotation.*; import jakarta.servlet.http.*;";
    private static final Pattern TYPE = Pattern.compile("\\b(?:class|interface|record|enum)\\s+(\\w+)");
    private static final Map<List<?>, Map<String, byte[]>> COMPILED = new ConcurrentHashMap<>();

    private Javac() {}

    static Map<String, byte[]> compile(List<String> sources, List<Path> libraries) {
        return sources.isEmpty()
                ? Map.of()
                : COMPILED.computeIfAbsent(
                        List.of(List.copyOf(sources), List.copyOf(libraries)), key -> run(sources, libraries));
    }

    private static Map<String, byte[]> run(List<String> sources, List<Path> libraries) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        Map<String, byte[]> classes = new TreeMap<>();
        String classPath = Stream.concat(
                        libraries.stream().map(Path::toString),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> entry.matches(".*jakarta\\.[^/]*\\.jar")))
                .collect(joining(File.pathSeparator));
        StringWriter errors = new StringWriter();
        try (JavaFileManager files = new InMemory(compiler.getStandardFileManager(null, null, UTF_8), classes)) {
            List<String> options = List.of("--release", "17", "-g", "-parameters", "-proc:none", "-cp", classPath);
            List<JavaFileObject> units = sources.stream().map(Javac::unit).toList();
            if (!compiler.getTask(errors, files, null, options, null, units).call()) {
                throw new AssertionError("the test's app does not compile:\n" + errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return classes;
    }

    private static JavaFileObject unit(String source) {
        Matcher type = TYPE.matcher(source);
        String name = type.find() ? type.group(1) : "package-info";
        String imports = IMPORTS + (source.contains("javax.servlet") ? "" : SERVLET_IMPORTS);
        String whole = source.replaceFirst("^\\s*(package [\\w.]+;)?", "$0" + imports);
        return new SimpleJavaFileObject(URI.create("text:///" + name + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreErrors) {
                return whole;
            }
        };
    }

    private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, byte[]> classes;

        InMemory(JavaFileManager files, Map<String, byte[]> classes) {
            super(files);
            this.classes = classes;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            String path = className.replace('.', '/') + ".class";
            return new SimpleJavaFileObject(URI.create("bytes:///" + path), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(path, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
