package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.TestApp;
import dev.berth.tool.dev.build.ClassShape;
import dev.berth.tool.dev.build.FileContent;
import dev.berth.tool.dev.build.ProjectBuild;
import dev.berth.tool.dev.project.Project;
import dev.berth.tool.dev.project.Project.Folder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int get() { return %s; }                                           | patched
            IntSupplier get() { return () -> %s; }                             | patched
            Object get() { return %s == 1 ? null : (Map.Entry<?, ?>) null; }   | patched
            int price = %s;                                                    | at the start
            static int price = %s;                                             | at the start
            static int price = get(); static int get() { return %s; }          | at the start
            public void init() { Runnable r = () -> System.exit(%s); }         | at the start
            static final int PRICE = %s;                                       | more than method bodies
            @Deprecated(since = "%s") void get() {}                            | more than method bodies
            void get(int price%s) {}                                           | more than method bodies
            void get%s() {}                                                    | more than method bodies
            """)
    void aClassIsPatchedOnlyWhereThatIsEnough(String members, String step) {
        String source = "import java.util.function.*; class Cart { %s }";
        byte[] before = new TestApp()
                .source(source.formatted(members.formatted(1)))
                .classes()
                .get("Cart.class");
        byte[] after = new TestApp()
                .source(source.formatted("\n\n" + members.formatted(2)))
                .classes()
                .get("Cart.class");

        assertThat(ClassShape.changeBeyondPatch(before, after).orElse("patched"))
                .endsWith(step);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            index.html                               | velocity-2.jar                               | true
            WEB-INF/views/cart.jsp                   | thymeleaf-3.jar                              | true
            WEB-INF/classes/static/cart.json         | none.jar                                     | true
            WEB-INF/templates/cart.txt               | none.jar                                     | true
            WEB-INF/classes/templates/cart.html      | thymeleaf-3.jar spring-boot-autoconfigure.jar | true
            WEB-INF/templates/cart.html              | thymeleaf-3.jar                              | false
            cart.xhtml                               | jakarta.faces-4.jar                          | false
            WEB-INF/web.xml                          | none.jar                                     | false
            WEB-INF/classes/messages.properties      | none.jar                                     | false
            """)
    void aFileShowsAtOnceUnlessSomethingKeepsIt(String path, String jars, boolean showsAtOnce) throws Exception {
        for (String jar : jars.split(" ", -1)) {
            FileUtils.write(temp.resolve("app/WEB-INF/lib/" + jar).toFile(), "jar", UTF_8);
        }
        Map<String, FileContent> before = read();
        FileUtils.write(temp.resolve("app/" + path).toFile(), "new", UTF_8);

        Edit edit = Edit.between(before, read());

        assertThat(edit.pages().contains(path)).isEqualTo(showsAtOnce);
        assertThat(edit.reasons()).hasSize(showsAtOnce ? 0 : 1);
    }

    private Map<String, FileContent> read() throws Exception {
        Folder app = Folder.of(temp.resolve("app").toString(), "", Project.Kind.SOURCE);
        try (var build = new ProjectBuild(
                new Project("shop", List.of(), List.of(app), List.of(), List.of(), List.of()), temp.resolve("build"))) {
            return build.files();
        }
    }
}
