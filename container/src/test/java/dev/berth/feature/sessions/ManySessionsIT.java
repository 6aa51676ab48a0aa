package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hand-overs that are large or slow. */
class ManySessionsIT {
    private static final String DO = """
            HttpSession session = request.getSession();
            if (session.getAttribute("cart") == null) {
                session.setAttribute("cart", new Cart());
                session.setAttribute("stuck", request.getPathInfo().equals("/hang") ? new Stuck(request.getQueryString()) : "");
            }
            out.print(++((Cart) session.getAttribute("cart")).count + " " + (session.getAttribute("stuck") != null));""";
    private static final String STUCK = """
            package app;
            record Stuck(String where) implements Serializable, HttpSessionActivationListener {
                public void sessionWillPassivate(HttpSessionEvent event) { hangIn("listener"); }
                private Object writeReplace() { hangIn("write"); return this; }
                private Object readResolve() { hangIn("read"); return this; }
                void hangIn(String place) { if (where.equals(place)) new CompletableFuture<>().join(); }
            }""";

    @TempDir
    Path home;

    private static TestApp app(String version, String members) {
        return TestApp.version(version)
                .servlet("Do", "/do/*", DO)
                .source(STUCK)
                .source("package app; class Cart implements Serializable, HttpSessionActivationListener { int count; "
                        + members + " }");
    }

    private static List<Visitor> visitors(Berth berth, int count) {
        List<Visitor> users =
                Stream.generate(() -> new Visitor(berth, "shop")).limit(count).toList();
        assertEachCounts(users, 1);
        return users;
    }

    private static void assertEachCounts(List<Visitor> users, int count) {
        assertThat(users.stream().map(user -> user.does("add"))).containsOnly(count + " true");
    }

    @Test
    void anObjectThatAllSessionsShareIsNotMultipliedByARedeployOrARestart() throws Exception {
        String shared = "static final byte[][] CATALOGUE = new byte[4][250_000]; Object catalogue = CATALOGUE;";
        try (Berth berth = new Berth(home).jvm("-Xmx128m").drop("shop", app("v1", shared))) {
            List<Visitor> users = visitors(berth.start(), 400);

            berth.drop("shop", app("v2", shared)).awaitLog("shop#1 unloaded");
            assertEachCounts(users, 2);
            berth.stop();
            assertThat(Files.size(home.resolve("data/shop/sessions/sessions.bin")))
                    .isLessThan(10_000_000);

            berth.start();
            assertEachCounts(users, 3);
        }
    }

    @Test
    void aSharedObjectThatCannotBeReadOrIsAListenerCostsNoOtherAttribute() throws Exception {
        String banner = """
                package app;
                class Banner implements Serializable {
                    enum Colour { %s }
                    static class Audit implements Serializable, HttpSessionActivationListener {}
                    static final Banner ONE = new Banner();
                    static final Audit AUDIT = new Audit();
                    static final byte[] CATALOGUE = new byte[1_000_000];
                    Object[] parts = {Colour.values()[0], "a customer", Locale.US, new byte[5000]};
                }""";
        String use = """
                HttpSession session = request.getSession();
                if (session.isNew()) {
                    Map.of("audit", Banner.AUDIT, "banner", Banner.ONE, "catalogue", Banner.CATALOGUE, "locale", Locale.US,
                            "role", "a customer").forEach(session::setAttribute);
                }
                out.print(new TreeSet<>(Collections.list(session.getAttributeNames())));""";
        try (Berth berth = new Berth(home).jvm("-Xmx96m")) {
            berth.drop(
                            "shop",
                            TestApp.version("v1")
                                    .source(banner.formatted("RED"))
                                    .servlet("Do", "/do/*", use))
                    .start();
            List<Visitor> users =
                    Stream.generate(() -> new Visitor(berth, "shop")).limit(150).toList();
            users.forEach(user -> user.does("use"));

            berth.drop(
                    "shop",
                    TestApp.version("v2").source(banner.formatted("BLUE")).servlet("Do", "/do/*", use));
            berth.awaitLog("shop#1 unloaded");

            assertThat(users.stream().map(user -> user.does("use"))).containsOnly("[audit, catalogue, locale, role]");
        }
    }

    @Test
    void serialisedSessionsThatDoNotFitTheHeapWaitOnDisk() throws Exception {
        String wordy = """
                private void writeObject(ObjectOutputStream out) throws IOException {
                    out.defaultWriteObject();
                    out.write(new byte[1_000_000]);
                }""";
        try (Berth berth = new Berth(home).jvm("-Xmx96m").drop("shop", app("v1", wordy))) {
            List<Visitor> users = visitors(berth.start(), 150);

            berth.drop("shop", app("v2", wordy)).awaitLog("shop#1 unloaded");

            assertEachCounts(users, 2);
        }
    }

    @Test
    void passivationThatOutlastsTheStopTimeLosesNothing() throws Exception {
        String slow = """
                public void sessionWillPassivate(HttpSessionEvent event) {
                    java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
                    event.getSession().getAttribute("cart");
                }""";
        try (Berth berth = new Berth(home).settings("stop-time=1s").drop("shop", app("v1", slow))) {
            List<Visitor> users = visitors(berth.start(), 30);

            berth.stop();
            berth.start();

            assertEachCounts(users, 2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"listener", "write", "read"})
    void anAttributeThatHangsCostsOnlyItselfAtShutdownToo(String where) throws Exception {
        try (Berth berth = new Berth(home).settings("session-attribute-time=3s", "cure-time=100ms")) {
            List<Visitor> users = visitors(berth.drop("shop", app("v1", "")).start(), 5);
            Visitor unlucky = new Visitor(berth, "shop");
            unlucky.does("hang?" + where);

            berth.stop();
            String log = berth.log();
            berth.start();

            assertThat(unlucky.does("add")).isEqualTo("2 false");
            assertEachCounts(users, 2);
            assertThat(log + berth.log()).contains("the session attribute \"stuck\": it hung for 3 s");
        }
    }
}
