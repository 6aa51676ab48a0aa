package dev.berth.feature.javax;

import static io.restassured.config.EncoderConfig.encoderConfig;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Published;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import io.restassured.RestAssured;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jetty.http.HttpTester;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A converted app may use what Servlet 6 has dropped. */
class OldApiIT {
    private static final String CALLS = """
            package old;
            public class Calls {
                public static String all(javax.servlet.http.HttpServletRequest request, javax.servlet.http.HttpServletResponse response) {
                    var session = request.getSession();
                    session.putValue("a", "tea");
                    session.putValue("b", "");
                    session.removeValue("b");
                    request.getServletContext().log(new Exception("cause"), "logged");
                    new javax.servlet.http.HttpServletResponseWrapper(response) {}.setStatus(201, "Made");
                    java.util.function.UnaryOperator<String> encode = response::encodeUrl;
                    return session.getValue("a") + " " + List.of(session.getValueNames()) + " " + encode.apply(response.encodeUrl("x"))
                            + " " + request.isRequestedSessionIdFromUrl() + " " + request.getRealPath("/in").endsWith("/in")
                            + " " + request.getServletContext().getServlets().hasMoreElements()
                            + " " + new javax.servlet.UnavailableException(7, null, "busy").getUnavailableSeconds();
                }
            }""";
    private static final String SERVLET = """
            package app;
            @javax.servlet.annotation.WebServlet("/*")
            public class Old extends javax.servlet.http.HttpServlet {
                protected void service(javax.servlet.http.HttpServletRequest request, javax.servlet.http.HttpServletResponse response) throws IOException {
                    response.setStatus(200, "Fine");
                    response.setContentType("text/plain;charset=UTF-8");
                    String drink = request.getParameter("drink");
                    response.getWriter().print(drink == null ? old.Calls.all(request, response) : drink);
                }
            }""";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        List<Path> api = Published.jars("javax.servlet:javax.servlet-api:4.0.1");
        TestApp app = new TestApp()
                .against(api)
                .lib("old.jar", new TestApp().against(api).source(CALLS))
                .source(SERVLET);
        berth = new Berth(home).drop("shop", app).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void theRemovedMethodsWorkInItsClassesAndItsJars() {
        HttpTester.Response response = RawHttp.get(berth, "/shop/");

        assertThat(response.getStatus() + " " + response.getContent()).isEqualTo("201 tea [a] x false true false 7");
        berth.awaitLog("shop#1 says: logged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"drink=th%E9", "drink=th%C3%A9"})
    void aFormThatIsNotUtf8IsLatin1(String form) {
        var post = berth.given()
                .config(RestAssured.config()
                        .encoderConfig(encoderConfig().appendDefaultContentCharsetToContentTypeIfUndefined(false)))
                .contentType("application/x-www-form-urlencoded")
                .body(form);

        assertThat(post.post("/shop/").asString()).isEqualTo("thé");
        assertThat(RawHttp.get(berth, "/shop/?" + form).getContent()).isEqualTo("thé");
    }
}
