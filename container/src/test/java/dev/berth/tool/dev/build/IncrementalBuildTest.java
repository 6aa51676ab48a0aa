package dev.berth.tool.dev.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.TestApp;
import dev.berth.tool.dev.project.BuildFailure;
import dev.berth.tool.dev.project.ErrorReport;
import dev.berth.tool.dev.project.Project;
import dev.berth.tool.dev.project.Project.Folder;
import dev.berth.tool.dev.project.Project.JavaModule;
import dev.berth.tool.dev.project.Project.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After any edits, the classes must be those of a build from nothing. */
class IncrementalBuildTest {
    /** The versions of each source, of which the first ones compile together. An empty one is a deleted file. */
    private static final Map<String, List<String>> VERSIONS = new TreeMap<>(Map.of(
            "core/Limits",
            List.of("public interface Limits { int MOST = 1; }", "public interface Limits { int MOST = 2; }"),
            "core/Derived",
            List.of("public class Derived { public static final int TWICE = 2 * Limits.MOST; }"),
            "core/Base",
            List.of(
                    "public class Base { public int size() { return 1; } }",
                    "public class Base { public long size() { return 1; } }",
                    "public class Base { public int size() { return new Object() {}.hashCode(); } }",
                    "public class Base { public int size() { return 1; } public Object made() { return null; } }",
                    "public class Base { public int size() { return 1; } protected Base() {} }",
                    "public class Base { }"),
            "web/Heir",
            List.of("class Heir extends core.Middle { public String made() { return null; } }"),
            "core/Middle",
            List.of("public class Middle extends Base {}", "public class Middle extends Base implements Cloneable {}"),
            "core/Maker",
            List.of("public class Maker { public static Middle make() { return null; } }"),
            "web/Calls",
            List.of("""
                    class Calls { String a(Object o) { return "" + core.Maker.make().size() + a(core.Maker.make()); }
                        String a(Cloneable c) { return ""; } }"""),
            "web/Marked",
            List.of(
                    "@Deprecated(since = \"\" + core.Derived.TWICE) class Marked { void a(int n) { switch (n) { case core.Derived.TWICE: } } }"),
            "web/Shadowed",
            List.of(
                    "import java.util.*; class Shadowed { Object a() { return new Random(); } Object base = new core.Base(); }"),
            "web/Random",
            List.of("", "class Random {}", "class Random {} class Second {}")));

    private static final String PROCESSOR = """
            import javax.annotation.processing.*; import javax.lang.model.element.*;
            @SupportedAnnotationTypes("java.lang.SuppressWarnings")
            public class Lister extends AbstractProcessor {
                public javax.lang.model.SourceVersion getSupportedSourceVersion() { return javax.lang.model.SourceVersion.latest(); }
                public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
                    var names = round.getElementsAnnotatedWith(SuppressWarnings.class).stream().map(Object::toString).sorted().toList();
                    if (!names.isEmpty()) {
                        try (Writer out = processingEnv.getFiler().createSourceFile("web.Listed").openWriter()) {
                            out.write("package web; class Listed { static final String ALL = \\"" + names + "\\"; }");
                        } catch (IOException e) { throw new UncheckedIOException(e); }
                    }
                    return false;
                }
            }""";

    @TempDir
    Path temp;

    private int builds;
    private List<String> processorPath;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void randomEditsOfTwoModules(int seed) throws Exception {
        Random random = new Random(seed);
        for (var source : VERSIONS.entrySet()) {
            save(source.getKey(), source.getValue().get(0));
        }
        List<String> edited = VERSIONS.keySet().stream()
                .filter(name -> VERSIONS.get(name).size() > 1)
                .toList();
        try (ProjectBuild build = newBuild()) {
            assertThat(build.files()).containsKey("web/Calls.class");
            for (int step = 0; step < 20; step++) {
                for (int files = 1 + random.nextInt(2); files > 0; files--) {
                    String name = edited.get(random.nextInt(edited.size()));
                    save(
                            name,
                            VERSIONS.get(name)
                                    .get(random.nextInt(VERSIONS.get(name).size())));
                }
                assertAsFromNothing(build);
            }
        }
    }

    @Test
    void aProcessorThatSumsUpManySourcesSeesThemAll() throws Exception {
        byte[] jar = new TestApp()
                .source(PROCESSOR)
                .file("META-INF/services/javax.annotation.processing.Processor", "Lister")
                .jar();
        processorPath = List.of(Files.write(temp.resolve("lister.jar"), jar).toString());
        save("web/A", "@SuppressWarnings(\"all\") class A {}");
        save("web/B", "class B {}");
        save("web/User", "class User { String all() { return Listed.ALL; } }");
        try (ProjectBuild build = newBuild()) {
            assertThat(build.files()).containsKey("web/Listed.class");
            for (String version : List.of(
                    "@SuppressWarnings(\"all\") class B {}",
                    "class B {}",
                    "@SuppressWarnings(\"all\") class B { int n; }",
                    "")) {
                save("web/B", version);
                assertAsFromNothing(build);
            }
        }
    }

    @Test
    void aClassMovesToAFileOfItsOwn() throws Exception {
        save("web/A", "class A { Helper helper; } class Helper {}");
        save("web/Other", "class Other {}");
        try (ProjectBuild build = newBuild()) {
            assertThat(build.files()).containsKey("web/Helper.class");
            save("web/Helper", "class Helper {}");
            assertAsFromNothing(build);
            save("web/A", "class A { Helper helper; }");
            assertAsFromNothing(build);
        }
    }

    @Test
    void twoEditsThatFitOnlyTogetherGiveNoError() throws Exception {
        String user = "class C { void m(int n) { switch (n) { case B.Y: case %d: } } }";
        save("web/K", "class K { static final int X = 1; }");
        save("web/B", "class B { static final int Y = K.X; }");
        save("web/C", user.formatted(2));
        try (ProjectBuild build = newBuild()) {
            assertThat(build.files()).hasSize(3);
            save("web/K", "class K { static final int X = 2; }");
            save("web/C", user.formatted(1));
            assertAsFromNothing(build);
        }
    }

    @Test
    void aFileThatKeepsItsSizeAndTimeIsReadEachTime() throws Exception {
        FileTime time = FileTime.fromMillis(0);
        Path file = temp.resolve("same-size.txt");
        FolderReader reader = new FolderReader(Folder.of(file.toString(), "a.txt", Kind.SOURCE));
        Set<FileContent> seen = new HashSet<>();
        for (String text : List.of("one", "two")) {
            Files.setLastModifiedTime(Files.writeString(file, text), time);
            seen.addAll(reader.read().values());
        }
        assertThat(seen).hasSize(2);
    }

    private void assertAsFromNothing(ProjectBuild build) throws Exception {
        build.awaitChanges();
        try (ProjectBuild fresh = newBuild()) {
            assertThat(outcomeOf(build)).isEqualTo(outcomeOf(fresh));
        }
    }

    private static Object outcomeOf(ProjectBuild build) throws IOException {
        try {
            return new TreeMap<>(build.files());
        } catch (BuildFailure failure) {
            return failure.report.excerpts().stream()
                    .map(ErrorReport.Excerpt::place)
                    .toList();
        }
    }

    private void save(String name, String declarations) throws IOException {
        String module = name.substring(0, name.indexOf('/'));
        Path file = temp.resolve(module).resolve(name + ".java");
        if (declarations.isEmpty()) {
            Files.deleteIfExists(file);
        } else {
            FileUtils.write(file.toFile(), "package " + module + "; " + declarations, UTF_8);
        }
    }

    private ProjectBuild newBuild() throws Exception {
        List<JavaModule> modules = Stream.of("core", "web")
                .map(name -> new JavaModule(
                        name,
                        "",
                        List.of(Folder.of(temp.resolve(name).toString(), "", Kind.SOURCE)),
                        "UTF-8",
                        List.of("-g"),
                        name.equals("web") ? List.of("core") : List.of(),
                        processorPath))
                .toList();
        return new ProjectBuild(
                new Project("shop", modules, List.of(), List.of(), List.of(), List.of()),
                temp.resolve("build" + ++builds));
    }
}
