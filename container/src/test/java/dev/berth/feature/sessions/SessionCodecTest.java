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
import org.eclipse.jetty.ee11.servlet.SessionHandler;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.session.SessionData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Attributes go from one loader to another, in which a class may have changed. */
class SessionCodecTest {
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

        LiveSession read = pass(Map.of("a", shared, "b", box("tea"), "c", shared), BOX.replace(edit[0], edit[1]));

        assertThat(values(read)).containsOnlyKeys("a", "c");
        assertThat(values(read).get("a")).isSameAs(values(read).get("c"));
        assertThat(read.unreadable).containsOnlyKeys("b");
    }

    @Test
    void whatAChangedClassSharedIsStillSharedByTheOthers() throws Exception {
        List<String> shared = new ArrayList<>(List.of("tea"));

        LiveSession read = pass(Map.of("a", box(shared), "b", shared, "c", shared), BOX.replace("UID = 1", "UID = 2"));

        assertThat(values(read)).containsOnlyKeys("b", "c");
        assertThat(values(read).get("b"))
                .isEqualTo(shared)
                .isSameAs(values(read).get("c"));
    }

    @Test
    void aClassWithAFixedVersionMayGainFields() throws Exception {
        List<String> shared = new ArrayList<>();

        LiveSession read = pass(Map.of("box", box(shared), "list", shared), BOX.replace("/* more */", "long added;"));

        ((List<?>) values(read).get("list")).add(null);
        assertThat(values(read).get("box")).hasToString("box of [null]");
    }

    @Test
    void whatCannotBeWrittenIsLeftOut() throws Exception {
        List<Object> deep = new ArrayList<>();
        for (int i = 0; i < 100_000; i++) {
            deep = new ArrayList<>(List.of(deep));
        }

        LiveSession read = pass(Map.of("plain", new Object(), "inner", box(new Object()), "deep", deep, "n", 1), BOX);

        assertThat(values(read)).isEqualTo(Map.of("n", 1));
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

        LiveSession read = pass(Map.of("proxy", box(source, "tea")), source.replace("old ", "new "));

        assertThat(values(read).get("proxy").toString()).isEqualTo("new tea");
    }

    private Object box(Object inside) throws Exception {
        return box(BOX, inside);
    }

    @SuppressWarnings("unchecked")
    private Object box(String source, Object inside) throws Exception {
        Object box = loader(source).loadClass("Box").getConstructor().newInstance();
        return ((Function<Object, Object>) box).apply(inside);
    }

    private LiveSession pass(Map<String, Object> attributes, String newSource) throws IOException {
        SessionCodec codec = codec(loader(newSource));
        LiveSession written = emptySession();
        written.getSessionData().putAllAttributes(attributes);
        LiveSession read = emptySession();
        codec.deserialize(codec.serialize(written).attributes(), null, read);
        return read;
    }

    static SessionCodec codec(ClassLoader loader) {
        WebAppContext context = new WebAppContext();
        context.setClassLoader(loader);
        return new SessionCodec("shop#1", context, null);
    }

    static LiveSession emptySession() {
        return new LiveSession(new SessionHandler(), new SessionData("ID", "", "", 0, 0, 0, -1));
    }

    static Map<String, Object> values(LiveSession session) {
        return session.getSessionData().getAllAttributes();
    }

    private ClassLoader loader(String source) throws IOException {
        Path root = new TestApp().source(source).writeTo(Files.createTempDirectory(folder, "app"));
        URL classes = root.resolve("WEB-INF/classes").toUri().toURL();
        return new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader());
    }
}
