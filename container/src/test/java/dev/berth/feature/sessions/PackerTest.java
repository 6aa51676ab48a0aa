package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Attributes go from one loader to another, in which a class may have changed. */
class PackerTest {
    private static final String BOX = """
            public class Box implements Serializable, java.util.function.Function<Object, Object> {
                private static final long serialVersionUID = 1;
                enum Size { BIG }
                Size size = Size.values()[0];
                int count;
                Class<?> kind = int.class;
                Object inside;
                public Object apply(Object value) { inside = value; return this; }
                public String toString() { return "box of " + inside; }
                /* more */
            }""";

    private final Losses losses = new Losses("shop#1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UID = 1->UID = 2",
                "class Box->class Crate",
                "Serializable,->",
                "int count->String count",
                "BIG->SMALL",
                "/* more */->private void readObject(ObjectInputStream in) { throw new AssertionError(); }",
                "/* more */->static { if (true) throw new IllegalStateException(); }",
            })
    void aClassThatChangedTakesNothingElseWithIt(String change) throws Exception {
        String[] edit = change.split("->", -1);
        List<String> shared = new ArrayList<>();

        Unpacker read = pass(Map.of("a", shared, "b", box("tea"), "c", shared), BOX.replace(edit[0], edit[1]));

        assertThat(read.values).containsOnlyKeys("a", "c");
        assertThat(read.values.get("a")).isSameAs(read.values.get("c"));
        assertThat(read.unread).containsOnlyKeys("b");
    }

    @Test
    void whatAChangedClassSharedIsStillSharedByTheOthers() throws Exception {
        List<String> shared = new ArrayList<>(List.of("tea"));

        Unpacker read = pass(Map.of("a", box(shared), "b", shared, "c", shared), BOX.replace("UID = 1", "UID = 2"));

        assertThat(read.values).containsOnlyKeys("b", "c");
        assertThat(read.values.get("b")).isEqualTo(shared).isSameAs(read.values.get("c"));
    }

    @Test
    void aClassWithAFixedVersionMayGainFields() throws Exception {
        List<String> shared = new ArrayList<>();

        Unpacker read = pass(Map.of("box", box(shared), "list", shared), BOX.replace("/* more */", "long added;"));

        ((List<?>) read.values.get("list")).add(null);
        assertThat(read.values.get("box")).hasToString("box of [null]");
    }

    @Test
    void whatCannotBeWrittenIsLeftOut() throws Exception {
        List<Object> deep = new ArrayList<>();
        for (int i = 0; i < 100_000; i++) {
            deep = new ArrayList<>(List.of(deep));
        }

        Unpacker read = pass(Map.of("plain", new Object(), "inner", box(new Object()), "deep", deep, "n", 1), BOX);

        assertThat(read.values).isEqualTo(Map.of("n", 1));
    }

    @Test
    void proxiesAndLambdasComeBackInTheNewLoader() throws Exception {
        String source = """
                public class Box implements java.util.function.Function<Object, Object> {
                    public interface Named extends Serializable { String name(); }
                    public Object apply(Object value) {
                        return java.lang.reflect.Proxy.newProxyInstance(Box.class.getClassLoader(),
                                new Class<?>[] {Named.class},
                                (java.lang.reflect.InvocationHandler & Serializable) (p, m, a) -> "old " + value);
                    }
                }""";

        Unpacker read = pass(Map.of("proxy", box(source, "tea")), source.replace("old ", "new "));

        assertThat(read.values.get("proxy").toString()).isEqualTo("new tea");
    }

    private Object box(Object inside) throws Exception {
        return box(BOX, inside);
    }

    @SuppressWarnings("unchecked")
    private Object box(String source, Object inside) throws Exception {
        Object box = loader(source).loadClass("Box").getConstructor().newInstance();
        return ((Function<Object, Object>) box).apply(inside);
    }

    private Unpacker pass(Map<String, Object> attributes, String newSource) throws IOException {
        byte[] bytes = Packer.pack(attributes, List.of(), losses);
        return new Unpacker(SerializedAttributes.from(bytes), loader(newSource), losses);
    }

    private ClassLoader loader(String source) throws IOException {
        Path root = new TestApp().source(source).writeTo(Files.createTempDirectory(folder, "app"));
        URL classes = root.resolve("WEB-INF/classes").toUri().toURL();
        return new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader());
    }
}
