package dev.berth.feature.javax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.extension.Feature;
import dev.berth.core.snapshot.KeptReleases;
import dev.berth.core.snapshot.OpenStore;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Which apps are converted. The classes are bare, since none of them runs here. */
class ConversionTest extends OpenStore {
    private static final String JAVAX = "javax/servlet/http/HttpServlet";
    private static final String JAKARTA = "jakarta/servlet/http/HttpServlet";
    private static final String OWN = "WEB-INF/classes/Own.class";
    private static final String INITIALIZER = ".servlet.ServletContainerInitializer";

    @Override
    protected Feature newFeature() {
        return new JavaxFeature();
    }

    @Test
    void classesJarsPagesAndServiceNamesAreConvertedButNotPublicText() throws Exception {
        TestApp app = new TestApp()
                .file(OWN, type("Own", JAVAX))
                .file("WEB-INF/classes/META-INF/services/javax" + INITIALIZER, "Own")
                .file("page.jsp", "<%@ page import=\"javax.servlet.Filter, javax.sql.DataSource\" %>")
                .file("notes.txt", "javax.servlet.Filter");
        Path root = root(take(app)).dir();

        assertThat(Files.readString(root.resolve(OWN), ISO_8859_1)).contains(JAKARTA);
        assertThat(root.resolve("WEB-INF/classes/META-INF/services/jakarta" + INITIALIZER))
                .exists();
        assertThat(root.resolve("page.jsp")).content().contains("jakarta.servlet.Filter, javax.sql.DataSource");
        assertThat(root.resolve("notes.txt")).hasContent("javax.servlet.Filter");
    }

    @Test
    void aJarIsConvertedOnceAlsoAcrossARestart() throws Exception {
        TestApp app = with(library(JAVAX)).file(OWN, type("Own", "Base"));
        Snapshot first = take(app);
        store.releases("shop").served(first, KeptReleases.As.NEW);
        String jar = first.files().get("WEB-INF/lib/a.jar");
        assertThat(jar).isNotEqualTo(Sha256.of(library(JAVAX).jar()));
        reopen(Map.of());

        // The tool stamps what it converts with the time, which is how a second run would show.
        long converted = Files.getLastModifiedTime(first.blob(jar)).toMillis();
        await(() -> assertThat(System.currentTimeMillis() / 1000).isGreaterThan(converted / 1000));
        assertThat(take(app.file("new.txt", "")).files()).containsEntry("WEB-INF/lib/a.jar", jar);
    }

    @Test
    void anAppIsJavaxByWhatItBuildsOnOrPlugsIn() throws Exception {
        String named = "<web-app><servlet><servlet-class>\n Base</servlet-class></servlet></web-app>";
        assertThat(isConverted(with(library(JAVAX)).file("WEB-INF/web.xml", named)))
                .isTrue();
        assertThat(isConverted(with(library(JAVAX).file("META-INF/c.tld", "")))).isTrue();
        assertThat(isConverted(with(new TestApp().file("META-INF/services/javax" + INITIALIZER, "A"))))
                .isTrue();
        assertThat(isConverted(new TestApp().file("index.jsp", "<% javax.servlet.http.Cookie c; %>")))
                .isTrue();
        assertThat(isConverted(with(library(JAKARTA)).file(OWN, type("Own", JAVAX))))
                .isTrue();
    }

    @Test
    void aJakartaAppIsNeverConvertedWhateverItsJarsMention() throws Exception {
        byte[] old = new TestApp()
                .file("Old.class", type("Old", JAVAX))
                .file("META-INF/services/javax" + INITIALIZER, "Old")
                .jar();
        for (TestApp app : new TestApp[] {
            new TestApp().file(OWN, type("Own", JAKARTA)),
            with(library(JAKARTA)).file(OWN, type("Own", "Base")),
            with(library(JAKARTA)).file("WEB-INF/web.xml", "<web-app><filter-class>Base</filter-class></web-app>"),
            with(new TestApp().file("META-INF/services/jakarta" + INITIALIZER, "A")),
            new TestApp().webXml(""),
            new TestApp().file("index.jsp", "<%@ taglib uri=\"jakarta.tags.core\" %>")
        }) {
            assertThat(isConverted(app.file("WEB-INF/lib/old.jar", old)))
                    .as("%s", app.files().keySet())
                    .isFalse();
        }
        assertThat(isConverted(
                        with(library(JAVAX)).file("index.jsp", "${requestScope['javax.servlet.error.message']}")))
                .isFalse();
    }

    @Test
    void aServletThatWillNotRunIsNamedAndTheSettingOverrules() throws Exception {
        ClassWriter old = new ClassWriter(0);
        old.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, "a/Old", null, JAVAX, null);
        old.visitAnnotation("Ljavax/servlet/annotation/WebServlet;", true).visitEnd();
        TestApp mixed =
                new TestApp().file(OWN, type("Own", JAKARTA)).file("WEB-INF/classes/a/Old.class", old.toByteArray());

        assertThat(take(mixed).notes()).singleElement().asString().contains("a.Old", "will not run", "convert-javax");
        assertThat(store.take("shop", home.resolve("deploy/shop.war"), settings(Map.of("convert-javax", "always")))
                        .notes())
                .singleElement()
                .asString()
                .contains("converted");
    }

    @Test
    void whatConversionCannotServeIsRefusedWithTheReason() {
        TestApp app = new TestApp().file(OWN, type("Own", JAVAX, "javax/servlet/SingleThreadModel"));
        assertThatThrownBy(() -> take(app)).hasMessageContainingAll(OWN, "SingleThreadModel");
    }

    private boolean isConverted(TestApp app) throws IOException, Refusal {
        return take(app).notes().stream().anyMatch(note -> note.contains("is converted"));
    }

    private static TestApp with(TestApp library) {
        return new TestApp().file("WEB-INF/lib/a.jar", library.jar());
    }

    /** Base extends the servlet class by way of Middle. */
    private static TestApp library(String servlet) {
        return new TestApp().file("Base.class", type("Base", "Middle")).file("Middle.class", type("Middle", servlet));
    }

    private static byte[] type(String name, String superclass, String... interfaces) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name, null, superclass, interfaces);
        return writer.toByteArray();
    }
}
