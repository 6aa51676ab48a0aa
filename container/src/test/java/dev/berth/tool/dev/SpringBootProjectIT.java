package dev.berth.tool.dev;

import static dev.berth.tool.dev.DevProject.dependency;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpringBootProjectIT {
    private static final String SHOP = "src/main/java/shop/Shop.java";
    private static final String PROPERTIES = "src/main/resources/application.properties";

    private static String shop(String expression, String members) {
        return """
                package shop;
                import org.springframework.web.bind.annotation.*;
                @org.springframework.boot.autoconfigure.SpringBootApplication @org.springframework.stereotype.Controller
                public class Shop extends org.springframework.boot.web.servlet.support.SpringBootServletInitializer {
                    @org.springframework.beans.factory.annotation.Value("${item}") String item;
                    @GetMapping("/page") String page() { return "page"; }
                    @GetMapping("/cart") @ResponseBody
                    String cart(jakarta.servlet.http.HttpSession session, @RequestParam(defaultValue = "1") int step) {
                        Object before = session.getAttribute("visits");
                        session.setAttribute("visits", before == null ? step : (Integer) before + step);
                        return session.getAttribute("visits") + " " + %s;
                    }
                    %s
                }""".formatted(expression, members);
    }

    @Test
    void followsEachKindOfEditAndError(@TempDir Path temp) throws Exception {
        try (DevProject project = new DevProject(temp)) {
            project.withWrapper().save("pom.xml", """
                    <project><modelVersion>4.0.0</modelVersion>
                      <parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>
                        <version>4.2.0</version><relativePath/></parent>
                      <groupId>test</groupId><artifactId>shop</artifactId><version>7</version><packaging>war</packaging>
                      <dependencies>%s%s%s</dependencies>
                    </project>""".formatted(
                            dependency("org.springframework.boot:spring-boot-starter-webmvc", "compile"),
                            dependency("org.springframework.boot:spring-boot-starter-thymeleaf", "compile"),
                            dependency("org.springframework.boot:spring-boot-starter-tomcat-runtime", "provided")));
            project.save(PROPERTIES, "item=tea@project.version@")
                    .save("src/main/resources/templates/page.html", "<p th:text='${1 + 1}'></p>")
                    .save("src/main/resources/static/a.css", "old")
                    .save(SHOP, shop("item", ""))
                    .start("--name", "shop")
                    .assertCart("tea7");
            Berth berth = project.berth;
            assertThat(berth.text("/shop/page") + berth.text("/shop/a.css")).isEqualTo("<p>2</p>old");

            project.save(SHOP, shop("item + '!'", "")).assertCart("tea7!");
            project.assertLastStep("patched", "shop.Shop");

            project.save("src/main/resources/templates/page.html", "<p th:text='${2 + 2}'></p>");
            project.save("src/main/resources/static/a.css", "new");
            assertThat(berth.text("/shop/page") + berth.text("/shop/a.css")).isEqualTo("<p>4</p>new");
            assertThat(berth.log()).doesNotContain("shop#2");

            project.save(PROPERTIES, "item=milk@project.version@").assertCart("milk7!");
            project.assertLastStep("new generation", "application.properties");

            project.save(SHOP, shop("item.charAt(99)", ""));
            assertThat(project.errorPage("/shop/cart")).contains("StringIndexOutOfBounds", "Shop.java:11</h2>");
            project.save(SHOP, shop("iten", ""));
            assertThat(project.errorPage("/shop/cart")).contains("does not compile", "Shop.java:11</h2>");

            String bean = "@org.springframework.context.annotation.Bean Long price() { return Long.valueOf(\"%s\"); }";
            project.save(SHOP, shop("price()", bean.formatted("3"))).assertCart("3");
            project.save(SHOP, shop("price()", bean.formatted("three")));
            assertThat(project.errorPage("/shop/cart")).contains("NumberFormatException", "Shop.java:13</h2>");
            project.save(SHOP, shop("price()", bean.formatted("4"))).assertCart("4");

            assertThat(berth.cliWithoutHome("leaks", "--home", project.folder.toString())
                            .exit())
                    .as(berth.log())
                    .isZero();
            assertThat(project.mavenRuns()).isOne();
        }
    }
}
