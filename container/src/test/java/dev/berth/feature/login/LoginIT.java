package dev.berth.feature.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.RawHttp;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import io.restassured.response.Response;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginIT {
    private static final byte[] USERS =
            """
            berth-users 1
            alice:%1$s:staff
            guest:%1$s:
            leaver:%1$s:staff
            changer:%1$s:staff
            returner:%1$s:staff
            jörg:%2$s:staff
            """.formatted(UsersTest.WONDER, UsersTest.UMLAUTS).getBytes(UTF_8);

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home)
                .put("conf/users", USERS)
                .drop("basic", app("<auth-method>BASIC</auth-method><realm-name>Shop</realm-name>"))
                .drop("form", form("/"))
                .drop("hidden", form("/WEB-INF/"))
                .drop("relative", form("/"))
                .appSettings("relative", "relative-redirects=true")
                .drop("folder", closed("/login/"))
                .drop("no-slash", closed("/login"))
                .drop("café", closed("/log in/index.html"))
                .drop("in-place", closed("/WEB-INF/login/"))
                .drop(
                        "urls",
                        form(
                                "/",
                                "<session-config><tracking-mode>URL</tracking-mode><tracking-mode>COOKIE</tracking-mode></session-config>"))
                .drop("digest", app("<auth-method>DIGEST</auth-method>"))
                .drop("code", app(""))
                .start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    @Test
    void basicAdmitsByPasswordAndRole() {
        Response challenge = berth.get("/basic/private/who");
        assertThat(challenge.statusCode()).isEqualTo(401);
        assertThat(challenge.header("WWW-Authenticate")).isEqualTo("Basic realm=\"Shop\"");

        assertThat(basic("alice:wonder", UTF_8).asString()).isEqualTo("alice true");
        assertThat(basic("alice:wrong", UTF_8).statusCode()).isEqualTo(401);
        assertThat(basic("nobody:wonder", UTF_8).statusCode()).isEqualTo(401);
        assertThat(basic("guest:wonder", UTF_8).statusCode()).isEqualTo(403);
        assertThat(basic("jörg:pässwörd", UTF_8).statusCode()).isEqualTo(200);
        assertThat(basic("jörg:pässwörd", ISO_8859_1).statusCode()).isEqualTo(200);
        assertThat(berth.given()
                        .header("Authorization", "Basic !!")
                        .get("/basic/private/who")
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void anAnnotationProtectsAServletFromItsFirstRequest() {
        assertThat(berth.get("/basic/annotated").statusCode()).isEqualTo(401);
        assertThat(berth.given()
                        .auth()
                        .preemptive()
                        .basic("alice", "wonder")
                        .get("/basic/annotated")
                        .asString())
                .isEqualTo("in");
    }

    @Test
    void noSpellingOfAPathPassesItsConstraint() {
        for (String path : List.of("//basic//private//who", "/basic/x//../private/who", "/basic/%70rivate/who")) {
            assertThat(raw(path)).as(path).isEqualTo(401);
        }
        for (String path : List.of(
                "/basic/%2570rivate/who",
                "/basic/private%252Fwho", "/basic//WEB-INF//web.xml", "/basic/%2557EB-INF/web.xml")) {
            assertThat(raw(path)).as(path).isIn(400, 404);
        }
        for (String path : List.of(
                "/basic//private%2Fwho",
                "/basic//x/%2e%2e/private/who",
                "/basic/;x/private/who",
                "/basic//;x/private/who",
                "/basic//x/..;/private/who",
                "/basic//private%5Cwho",
                "/basic//..//../x")) {
            assertThat(raw(path)).as(path).isEqualTo(400);
        }
    }

    @Test
    void theCommandAddsAUserWhoCanLogInAtOnce() throws Exception {
        Result added = berth.cliWithInput("pa:ss word\n", "user", "add", "new", "--role", "staff,other");

        assertThat(added.exit()).as(added.all()).isZero();
        assertThat(basic("new:pa:ss word", UTF_8).asString()).isEqualTo("new true");
        assertThat(berth.cli("user", "list", "--json").out()).contains("\"new\":[\"staff\",\"other\"]");
    }

    @Test
    void theSessionIdChangesAtEveryLoginAndTheOldOneIsDead() {
        Response challenge = berth.get("/form/private/who");
        assertThat(challenge.header("Location")).contains("/form/login.html");
        String before = challenge.cookie("JSESSIONID");
        assertThat(logIn(berth, "/form", before, "alice", "wrong").header("Location"))
                .contains("/form/error.html");

        Response first = logIn(berth, "/form", before, "guest", "wonder");
        assertThat(first.header("Location")).contains("/form/private/who");
        assertThat(first.header("Set-Cookie")).contains("HttpOnly", "SameSite=Lax");
        String asGuest = first.cookie("JSESSIONID");
        assertThat(who(berth, "/form", asGuest).statusCode()).isEqualTo(403);
        String asAlice = logIn(berth, "/form", asGuest, "alice", "wonder").cookie("JSESSIONID");

        assertThat(who(berth, "/form", asAlice).asString()).isEqualTo("alice true");
        assertThat(who(berth, "/form", before).statusCode()).isEqualTo(302);
        assertThat(who(berth, "/form", asGuest).statusCode()).isEqualTo(302);
    }

    @Test
    void aPostThatMetTheLoginIsCarriedOutAfterIt() {
        String before =
                berth.given().formParam("item", "7").post("/form/private/order").cookie("JSESSIONID");
        Response login = logIn(berth, "/form", before, "alice", "wonder");
        assertThat(login.header("Location")).endsWith("/form/private/order");

        var browser = berth.given().cookie("JSESSIONID", login.cookie("JSESSIONID"));
        assertThat(browser.get("/form/private/order").asString()).isEqualTo("POST 7");
        assertThat(browser.get("/form/private/order").asString()).isEqualTo("GET null");
    }

    @Test
    void aPostFromAnotherSiteIsNotCarriedOutAfterTheLogin() {
        var foreign = berth.given().header("Sec-Fetch-Site", "cross-site").formParam("item", "7");
        String before = foreign.post("/form/private/order").cookie("JSESSIONID");
        String session = logIn(berth, "/form", before, "alice", "wonder").cookie("JSESSIONID");

        assertThat(berth.given()
                        .cookie("JSESSIONID", session)
                        .get("/form/private/order")
                        .asString())
                .isEqualTo("GET null");
    }

    @Test
    void aLoginPageUnderWebInfIsShownInPlace() {
        Response challenge = berth.get("/hidden/private/who");
        assertThat(challenge.asString()).isEqualTo("log in");
        String before = challenge.cookie("JSESSIONID");
        assertThat(logIn(berth, "/hidden", before, "alice", "wrong").asString()).isEqualTo("wrong");

        String session = logIn(berth, "/hidden", before, "alice", "wonder").cookie("JSESSIONID");
        assertThat(who(berth, "/hidden", session).asString()).isEqualTo("alice true");
    }

    @Test
    void removingAUserEndsTheLogin() throws Exception {
        String session = logIn(berth, "/form", "none", "leaver", "wonder").cookie("JSESSIONID");
        assertThat(who(berth, "/form", session).statusCode()).isEqualTo(200);

        assertThat(berth.cli("user", "remove", "leaver").exit()).isZero();

        assertThat(who(berth, "/form", session).statusCode()).isEqualTo(302);
    }

    @Test
    void aNewPasswordEndsThatUsersLoginsAndNobodyElses() throws Exception {
        String byForm = logIn(berth, "/form", "none", "changer", "wonder").cookie("JSESSIONID");
        String byCode = berth.get("/code/in?name=changer").cookie("JSESSIONID");
        String other = logIn(berth, "/form", "none", "alice", "wonder").cookie("JSESSIONID");
        assertThat(who(berth, "/code", byCode).asString()).isEqualTo("changer true");

        assertThat(berth.cliWithInput("new\n", "user", "add", "changer", "--replace")
                        .exit())
                .isZero();

        assertThat(who(berth, "/form", byForm).statusCode()).isEqualTo(302);
        assertThat(who(berth, "/code", byCode).statusCode()).isEqualTo(403);
        assertThat(who(berth, "/form", other).asString()).isEqualTo("alice true");
        String again = logIn(berth, "/form", byForm, "changer", "new").cookie("JSESSIONID");
        assertThat(who(berth, "/form", again).asString()).isEqualTo("changer true");
    }

    @Test
    void removingAndAddingAUserEndsTheLoginEvenWithTheSamePassword() throws Exception {
        String session = logIn(berth, "/form", "none", "returner", "wonder").cookie("JSESSIONID");

        assertThat(berth.cli("user", "remove", "returner").exit()).isZero();
        assertThat(berth.cliWithInput("wonder\n", "user", "add", "returner", "--role", "staff")
                        .exit())
                .isZero();

        assertThat(who(berth, "/form", session).statusCode()).isEqualTo(302);
    }

    @Test
    void formRedirectsAreAbsoluteOrRelativeLikeAnyOther() {
        Response challenge = berth.get("/form/private/who?a=b");
        String session = challenge.cookie("JSESSIONID");

        assertThat(challenge.header("Location")).isEqualTo(berth.url("/form/login.html"));
        assertThat(logIn(berth, "/form", session, "alice", "wrong").header("Location"))
                .isEqualTo(berth.url("/form/error.html"));
        assertThat(logIn(berth, "/form", session, "alice", "wonder").header("Location"))
                .isEqualTo(berth.url("/form/private/who?a=b"));
        assertThat(berth.get("/relative/private/who").header("Location")).isEqualTo("/relative/login.html");
        assertThat(RawHttp.get(berth, "/form/private/who", "X-Forwarded-Proto: https")
                        .get("Location"))
                .isEqualTo("/form/login.html");
    }

    @Test
    void theSessionIdIsInAUrlOnlyWhereTheAppAsksForThat() {
        String session = logIn(berth, "/form", "none", "alice", "wonder").cookie("JSESSIONID");
        assertThat(berth.text("/form/link")).isEqualTo("/next");
        assertThat(raw("/form/private/who;jsessionid=" + session)).isEqualTo(302);

        String tracked = logIn(berth, "/urls", "none", "alice", "wonder").cookie("JSESSIONID");
        assertThat(berth.text("/urls/link")).startsWith("/next;jsessionid=");
        assertThat(raw("/urls/private/who;jsessionid=" + tracked)).isEqualTo(200);
    }

    @Test
    void noErrorPageShowsACookie() {
        String first = berth.get("/urls/link").cookie("JSESSIONID");
        String second = berth.get("/urls/link").cookie("JSESSIONID");

        for (String type : List.of("text/html", "text/plain", "application/json")) {
            var twoCookies = RawHttp.get(
                    berth, "/urls/link", "Accept: " + type, "Cookie: JSESSIONID=" + first + "; JSESSIONID=" + second);
            var cookieAndUrl = RawHttp.get(
                    berth, "/urls/link;jsessionid=" + second, "Accept: " + type, "Cookie: JSESSIONID=" + first);

            for (var refused : List.of(twoCookies, cookieAndUrl)) {
                assertThat(refused.getStatus()).isEqualTo(400);
                assertThat(refused.getContent()).contains("Bad Request").doesNotContain(first);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/folder", "/no-slash", "/caf%C3%A9", "/in-place"})
    void aLoginPageIsReachedUnderAConstraintOnEverything(String app) {
        Response answer = berth.get(app + "/");
        String session = answer.cookie("JSESSIONID");
        for (int redirects = 0; redirects < 2 && answer.statusCode() == 302; redirects++) {
            String location = answer.header("Location").replace(berth.url(""), "");
            answer = berth.given().cookie("JSESSIONID", session).get(location);
        }

        assertThat(answer.asString()).isEqualTo("log in");
        assertThat(logIn(berth, app, session, "alice", "wonder").header("Location"))
                .isEqualTo(berth.url(app + "/"));
    }

    @Test
    void aPostThatMetTheLoginStillNeedsTheRoleToPost() {
        String before =
                berth.given().formParam("item", "7").post("/folder/order").cookie("JSESSIONID");
        String session = logIn(berth, "/folder", before, "alice", "wonder").cookie("JSESSIONID");

        var browser = berth.given().cookie("JSESSIONID", session);
        assertThat(browser.get("/folder/order").statusCode()).isEqualTo(403);
        assertThat(browser.get("/folder/order").asString()).isEqualTo("GET");
    }

    @Test
    void anAppWithNoMethodCanLogInFromCode() {
        assertThat(berth.get("/code/private/who").statusCode()).isEqualTo(403);
        String session = berth.get("/code/in?name=alice").cookie("JSESSIONID");
        assertThat(who(berth, "/code", session).asString()).isEqualTo("alice true");

        assertThat(berth.given().cookie("JSESSIONID", session).get("/code/out").statusCode())
                .isEqualTo(200);
        assertThat(who(berth, "/code", session).statusCode()).isEqualTo(403);
    }

    @Test
    void anotherMethodAdmitsNobodyAndSaysSo() {
        assertThat(berth.get("/digest/private/who").statusCode()).isEqualTo(403);
        berth.awaitLog("the app at /digest declares DIGEST login, so its protected pages admit nobody");
    }

    @Test
    void withNoUsersNobodyGetsInAndALaterLoginSurvivesARedeployAndARestart(@TempDir Path home) throws Exception {
        try (Berth own = new Berth(home).drop("form", form("/")).start()) {
            own.awaitLog("conf/users has no users");
            assertThat(logIn(own, "/form", "none", "alice", "wonder").header("Location"))
                    .contains("error.html");

            own.put("conf/users", USERS);
            String session = logIn(own, "/form", "none", "alice", "wonder").cookie("JSESSIONID");
            own.drop("form", form("/").servlet("Version", "/version", "out.print(2);"))
                    .awaitText("/form/version", "2");
            assertThat(who(own, "/form", session).asString()).isEqualTo("alice true");
            own.awaitLog("form#1 unloaded");

            own.stop();
            own.start();
            assertThat(who(own, "/form", session).asString()).isEqualTo("alice true");
        }
    }

    private static TestApp form(String folder) {
        return form(folder, "");
    }

    /** All of it needs a login, and only an admin may post. */
    private static TestApp closed(String loginPage) {
        return new TestApp()
                .file("login/index.html", "log in")
                .file("log in/index.html", "log in")
                .file("WEB-INF/login/index.html", "log in")
                .file("index.html", "home")
                .servlet("Order", "/order", "out.print(request.getMethod());")
                .webXml("""
                        <security-constraint>
                          <web-resource-collection><url-pattern>/*</url-pattern>
                            <http-method-omission>POST</http-method-omission></web-resource-collection>
                          <auth-constraint><role-name>staff</role-name></auth-constraint>
                        </security-constraint>
                        <security-constraint>
                          <web-resource-collection><url-pattern>/*</url-pattern>
                            <http-method>POST</http-method></web-resource-collection>
                          <auth-constraint><role-name>admin</role-name></auth-constraint>
                        </security-constraint>
                        <login-config><auth-method>FORM</auth-method><form-login-config>
                          <form-login-page>%1$s</form-login-page><form-error-page>%1$s</form-error-page>
                        </form-login-config></login-config>""".formatted(loginPage));
    }

    private static TestApp form(String folder, String moreXml) {
        return app(moreXml, """
                        <auth-method>FORM</auth-method><form-login-config>
                        <form-login-page>%1$slogin.html</form-login-page><form-error-page>%1$serror.html</form-error-page>
                        </form-login-config>""".formatted(folder))
                .file(folder.substring(1) + "login.html", "log in")
                .file(folder.substring(1) + "error.html", "wrong");
    }

    private static TestApp app(String loginConfig) {
        return app("", loginConfig);
    }

    private static TestApp app(String moreXml, String loginConfig) {
        return new TestApp()
                .servlet(
                        "Who",
                        "/private/who",
                        "out.print(request.getRemoteUser() + \" \" + request.isUserInRole(\"staff\"));")
                .servlet(
                        "Order",
                        "/private/order",
                        "out.print(request.getMethod() + \" \" + request.getParameter(\"item\"));")
                .source("""
                        package app;
                        @WebServlet("/annotated") @ServletSecurity(@HttpConstraint(rolesAllowed = "staff"))
                        public class Annotated extends HttpServlet {
                            protected void doGet(HttpServletRequest q, HttpServletResponse r) throws IOException {
                                r.getWriter().print("in");
                            }
                        }""")
                .servlet("In", "/in", "request.login(request.getParameter(\"name\"), \"wonder\");")
                .servlet("Out", "/out", "request.logout();")
                .servlet("Link", "/link", "request.getSession(); out.print(response.encodeURL(\"/next\"));")
                .webXml(moreXml + """
                        <security-constraint>
                          <web-resource-collection>
                            <web-resource-name>private</web-resource-name><url-pattern>/private/*</url-pattern>
                          </web-resource-collection>
                          <auth-constraint><role-name>staff</role-name></auth-constraint>
                        </security-constraint>
                        <security-role><role-name>staff</role-name></security-role>
                        <login-config>%s</login-config>""".formatted(loginConfig));
    }

    private static int raw(String path) {
        return RawHttp.get(berth, path).getStatus();
    }

    private static Response basic(String credentials, Charset charset) {
        String encoded = Base64.getEncoder().encodeToString(credentials.getBytes(charset));
        return berth.given().header("Authorization", "Basic " + encoded).get("/basic/private/who");
    }

    private static Response logIn(Berth server, String app, String session, String name, String password) {
        return server.given()
                .cookie("JSESSIONID", session)
                .formParams("j_username", name, "j_password", password)
                .post(app + "/j_security_check");
    }

    private static Response who(Berth server, String app, String session) {
        return server.given().cookie("JSESSIONID", session).get(app + "/private/who");
    }
}
