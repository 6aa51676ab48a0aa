package dev.berth.tool.dev;

import static dev.berth.tool.dev.DevProject.cart;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Browser;
import dev.berth.junit.internal.BerthProcess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainProjectIT {
    private static final String CART = "src/main/java/shop/Cart.java";
    private static final String PRICES = "src/main/java/shop/Prices.java";
    private static final String DEPENDENCIES = "<dependencies>" + DevProject.SERVLET_API + "%s</dependencies>";

    private DevProject project;
    private Berth berth;

    @BeforeEach
    void write(@TempDir Path temp) throws Exception {
        project = new DevProject(temp)
                .withWrapper()
                .save(
                        "pom.xml",
                        DevProject.pom("shop", "war", DEPENDENCIES.formatted(""), "<parameters>true</parameters>"))
                .save("src/main/webapp/index.html", "<p>welcome")
                .save(CART, cart("\"tea\"", ""));
        berth = project.berth;
    }

    @AfterEach
    void stop() {
        project.close();
    }

    @Test
    void eachEditTakesTheCheapestStepAndKeepsTheSession() throws Exception {
        project.start().assertCart("tea");

        project.save(CART, cart("\"th\u00e9\"", "")).assertCart("th\u00e9");
        project.assertLastStep("patched", "shop.Cart");

        project.save("src/main/webapp/index.html", "<p>edited").save("src/main/webapp/WEB-INF/part.jspf", "${6 * 7}");
        project.save("src/main/webapp/page.jsp", "<%@ include file='WEB-INF/part.jspf' %>");
        assertThat(berth.text("/shop/") + berth.text("/shop/page.jsp")).isEqualTo("<p>edited42");
        project.assertLastStep("pages shown", "");
        project.assertCart("th\u00e9");
        assertThat(berth.log()).doesNotContain("shop#2");

        assertThat(berth.cliWithoutHome("reload", "shop", "--home", project.folder.toString())
                        .exit())
                .isZero();
        project.assertCart("th\u00e9");
        project.assertLastStep("new generation", "lacks the patches");

        project.save(CART, cart("item", "String item = \"milk\";")).assertCart("milk");
        project.assertLastStep("new generation", "more than method bodies");
        project.save(CART, cart("item", "String item = \"sugar\";")).assertCart("sugar");
        project.assertLastStep("new generation", "runs at the start");

        project.save(PRICES, "package shop; class Prices { static final int TEA = 3; }");
        project.save(CART, cart("Prices.TEA", "")).assertCart("3");
        project.save(PRICES, "package shop; class Prices { static final int TEA = 4; }")
                .assertCart("4");

        project.save(CART, cart("getClass().getResource(\"Prices.class\")", ""));
        Files.delete(project.folder.resolve(PRICES));
        project.assertCart("null");

        project.save(CART, cart("\"tea\"", "").replace("/cart", "/basket"));
        assertThat(berth.get("/shop/cart").statusCode()).isEqualTo(404);
        project.save(
                CART,
                cart(
                                "Cart.class.getDeclaredMethod(\"named\", int.class).getParameters()[0].getName()",
                                "void named(int price) {}")
                        .replace("response.getWriter().print(", "try { response.getWriter().print(")
                        .replace("getName());", "getName()); } catch (NoSuchMethodException e) {}"));
        project.assertCart("price");

        berth.pressEnter();
        berth.awaitLog("you pressed Enter");
        berth.awaitLog("shop#1 unloaded");
        assertThat(project.mavenRuns()).isOne();
        try (Stream<Path> files = Files.list(project.folder)) {
            assertThat(files.map(file -> file.getFileName().toString())).isSubsetOf("pom.xml", "mvnw", "src", "target");
        }

        berth.stop();
        project.start().assertCart("price");
    }

    @Test
    void errorsShowWithTheirSourceAndGoWhenMended() throws Exception {
        project.save(CART, cart("\"<b>\" + tee", "")).start();
        assertThat(project.errorPage("/shop/cart"))
                .contains(
                        "does not compile: 1 error",
                        "Cart.java:10",
                        "cannot find symbol",
                        "&quot;&lt;b&gt;&quot; + tee")
                .doesNotContain("<b>");
        assertThat(berth.get("/shop/").asString())
                .startsWith("The project does not compile")
                .contains("Cart.java:10");
        project.save(CART, cart("\"tea\"", "")).assertCart("tea");

        project.save(CART, cart("Integer.parseInt(\"<i>\")", ""));
        assertThat(project.errorPage("/shop/cart"))
                .containsPattern("(?s)NumberFormatException.*Cart.java:10</h2>.*<mark>.*parseInt")
                .doesNotContain("<i>");
        var asText = berth.given().accept("*/*").get("/shop/cart");
        assertThat(asText.statusCode()).isEqualTo(500);
        assertThat(asText.contentType()).startsWith("text/plain");
        assertThat(asText.asString())
                .startsWith("java.lang.NumberFormatException")
                .contains("Cart.java:10: ", "parseInt(\"<i>\")");
        project.save(CART, cart("\"milk\"", "")).assertCart("milk");

        project.save("src/main/java/shop/Setup.java", """
                package shop;
                @jakarta.servlet.annotation.WebListener
                public class Setup implements jakarta.servlet.ServletContextListener {
                    public void contextInitialized(jakarta.servlet.ServletContextEvent event) {
                        throw new IllegalStateException("no database");
                    }
                }""");
        assertThat(project.errorPage("/shop/"))
                .containsPattern("(?s)no database.*Setup.java:5</h2>.*<mark>.*throw new");
        Files.delete(project.folder.resolve("src/main/java/shop/Setup.java"));
        project.assertCart("milk");

        for (String broken : List.of("<% int a = b; %>", "<% Integer.parseInt(\"x\"); %>", "<jsp:include/>")) {
            project.save("src/main/webapp/page.jsp", "one\n" + broken);
            assertThat(project.errorPage("/shop/page.jsp")).contains("page.jsp:2</h2>");
        }

        String lang = DevProject.dependency("org.apache.commons:commons-lang3:3.20.0", "compile");
        project.save("pom.xml", DevProject.pom("shop", "war", "<dependencies>", ""));
        assertThat(project.errorPage("/shop/")).contains("Maven failed", "pom.xml");
        project.save(CART, cart("org.apache.commons.lang3.StringUtils.capitalize(\"tea\")", ""));
        project.save("pom.xml", DevProject.pom("shop", "war", DEPENDENCIES.formatted(lang), ""))
                .assertCart("Tea");
    }

    @Test
    void anOpenPageFollowsEachSave() throws Exception {
        try (Browser browser = new Browser(project.start().berth)) {
            browser.open(berth.url("/"));
            browser.awaitText("p", "welcome");
            project.save("src/main/webapp/style.css", "p { width: 10px }");
            project.save(
                    "src/main/webapp/index.html",
                    "<link rel=stylesheet href=style.css><p>styled</p>" + " ".repeat(200_000));
            browser.awaitText("p", "styled");
            project.save("src/main/webapp/style.css", "p { width: 20px }");
            berth.await(() -> assertThat(browser.evaluate("document.querySelector('p')?.offsetWidth"))
                    .isEqualTo(20L));

            browser.go(berth.url("/shop/cart"));
            browser.awaitText("body", "1 tea");
            project.save(CART, cart("tee", ""));
            browser.awaitText("mark", "tee");
            project.save(CART, cart("1 / (visits - visits)", ""));
            browser.awaitText("h1", "ArithmeticException");
            project.save(CART, cart("milk()", "String milk() { return \"milk\"; }"));
            browser.awaitText("body", "3 milk");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void twoHundredEditsLeaveMetaspaceFlat() throws Exception {
        project.start();
        edit(0, 60);
        long before = metaspace();
        edit(60, 260);

        assertThat(metaspace() - before).isLessThan(2 << 20);
    }

    @Test
    void aProjectThatMakesNoWarIsRefused() throws Exception {
        project.save("pom.xml", DevProject.pom("shop", "jar", "", ""));

        Result result = berth.cliWithoutHome("dev", project.folder.toString(), "--port", "0", "--admin-port", "0");

        assertThat(result.err()).contains("has <packaging>war</packaging>").doesNotContain("[Help");
        assertThat(result.exit()).isOne();
    }

    /** Patches and new generations in turn. Each class takes some 50 KiB, so that those of either kind would show if they stayed. */
    private void edit(int from, int to) throws IOException {
        for (int n = from; n < to; n++) {
            String method = "int n; void m%d() { %s }".formatted(n / 2, "n += 7;".repeat(5000));
            project.save(CART, cart(String.valueOf(n), method)).assertCart(String.valueOf(n));
        }
    }

    private long metaspace() throws Exception {
        assertThat(berth.cliWithoutHome("leaks", "--home", project.folder.toString())
                        .exit())
                .as(berth.log())
                .isZero();
        project.save("src/main/webapp/metaspace.jsp", """
                <% System.gc(); for (var pool : java.lang.management.ManagementFactory.getMemoryPoolMXBeans())
                    if (pool.getName().equals("Metaspace")) out.print(pool.getUsage().getUsed()); %>""");
        return Long.parseLong(berth.text("/shop/metaspace.jsp"));
    }
}
