package dev.berth.tool.dev;

import static dev.berth.tool.dev.DevProject.cart;
import static dev.berth.tool.dev.DevProject.dependency;
import static dev.berth.tool.dev.DevProject.pom;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoModulesIT {
    private static final String CART = "web/src/main/java/shop/Cart.java";
    private static final String ITEM = "core/src/main/java/core/Item.java";
    private static final String LOMBOK = """
            <annotationProcessorPaths><path>
              <groupId>org.projectlombok</groupId><artifactId>lombok</artifactId><version>1.18.42</version>
            </path></annotationProcessorPaths>""";

    private static String item(String members) {
        return "package core;\n@lombok.Getter public class Item {\n" + members + " }";
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "web"})
    void aSiblingThatWasNeverBuiltIsFollowedToo(String folder, @TempDir Path temp) throws Exception {
        try (DevProject project = new DevProject(temp)) {
            project.withWrapper()
                    .save(
                            "pom.xml",
                            pom("parent", "pom", "<modules><module>core</module><module>web</module></modules>", ""))
                    .save(
                            "core/pom.xml",
                            pom(
                                    "core",
                                    "jar",
                                    "<dependencies>" + dependency("org.projectlombok:lombok:1.18.42", "provided")
                                            + "</dependencies>",
                                    LOMBOK))
                    .save(
                            "web/pom.xml",
                            pom(
                                    "shop",
                                    "war",
                                    "<dependencies>" + DevProject.SERVLET_API + dependency("test:core:1", "compile")
                                            + "</dependencies>",
                                    ""))
                    .save("core/src/main/resources/META-INF/resources/logo.txt", "logo")
                    .save("core/target/classes/build.txt", "generated")
                    .save(ITEM, item("String name = \"tea\"; public String unit() { return \"g\"; }"))
                    .save(CART, cart("new core.Item().getName() + new core.Item().unit()", ""))
                    .start(folder)
                    .assertCart("teag");
            assertThat(project.berth.text("/shop/logo.txt")).isEqualTo("logo");

            project.save(ITEM, item("String name = \"tea\"; public String unit() { return \"kg\"; }"))
                    .assertCart("teakg");
            project.assertLastStep("patched", "core.Item");

            project.save(ITEM, item("String name = \"tea\"; public int unit() { return 5; }"))
                    .assertCart("tea5");
            project.assertLastStep("new generation", "core.Item");

            project.save(ITEM, item("String title = \"milk\"; public int unit() { return 5; }"));
            assertThat(project.errorPage("/shop/cart")).contains("Cart.java:10", "getName()");
            project.save(ITEM, item("String name = \"milk\"; public int unit() { return 1 / 0; }"));
            assertThat(project.errorPage("/shop/cart")).contains("Item.java:3</h2>");

            PathUtils.deleteDirectory(project.folder.resolve("core/target"));
            project.save(ITEM, item(""))
                    .save(CART, cart("(getClass().getResource(\"/build.txt\") != null)", ""))
                    .assertCart("true");
            project.save("core/src/main/resources/META-INF/resources/logo.txt", "new logo");
            assertThat(project.berth.text("/shop/logo.txt")).isEqualTo("new logo");
            assertThat(project.mavenRuns()).isOne();

            project.save(ITEM, item("String name = \"tea\";")).save(CART, cart("new core.Item().name()", ""));
            assertThat(project.errorPage("/shop/cart")).contains("Cart.java:10");
            project.save("lombok.config", "lombok.accessors.fluent=true").assertCart("tea");
        }
    }
}
