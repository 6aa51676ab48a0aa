package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions through an ordinary change of the app's classes, which need not be serialisable. */
class CodeChangeIT {
    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    /** Its /do/put stores what the statements set, and its /do/show prints the expression. */
    private static TestApp app(String version, String classes, String put, String show) {
        return TestApp.version(version).source("package app; " + classes).servlet("Do", "/do/*", """
                HttpSession session = request.getSession();
                if (request.getPathInfo().equals("/put")) { %s } else { out.print(%s); }""".formatted(
                        put, show));
    }

    private static String pass(String name, TestApp first, TestApp second) throws Exception {
        berth.drop(name, first).awaitText("/" + name + "/version", "v1");
        Visitor user = new Visitor(berth, name);
        user.does("put");
        berth.drop(name, second).awaitLog(name + "#1 unloaded");
        return user.does("show");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "implements Serializable"})
    void aCartGainsAndLosesFieldsAndMethods(String marker) throws Exception {
        String cart = "class Cart " + marker + " { List<String> items = new ArrayList<>(); %s }";
        String put = "var cart = new Cart(); cart.items.add(\"tea\"); session.setAttribute(\"cart\", cart);";
        String added = """
                List<String> coupons = new ArrayList<>(List.of("new"));
                public String toString() { return items + " " + coupons; }""";

        String shown = pass(
                "cart" + marker.length(),
                app("v1", cart.formatted("int old = 1;"), put, "0"),
                app("v2", cart.formatted(added), "", "session.getAttribute(\"cart\")"));

        assertThat(shown).isEqualTo("[tea] [new]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inherits | class Base implements Serializable { List<String> tags = new ArrayList<>(); } class User extends Base { String id; public String toString() { return id + tags; } } | ada[] |
            pulled | class Base implements Serializable { String id; } class User extends Base {} | null | app.User has its field id in another class now
            viewed | class User implements Serializable { String id; List<String> cart = new ArrayList<>(); Object view = Collections.unmodifiableList(cart); } | null | has a new field view that refers to its others
            captured | class User implements Serializable { String id; java.util.function.Supplier<String> name = () -> id; } | null | has a new field name that refers to its others
            retyped | class User implements Serializable { long id; } | null | app.User has changed the type of its field id
            """)
    void aChangeIsFollowedOrNamed(String name, String changed, String shown, String reason) throws Exception {
        String first = "class User implements Serializable { String id; List<String> cart = new ArrayList<>(); }";
        String put = "var user = new User(); user.id = \"ada\"; session.setAttribute(\"user\", user);";

        assertThat(pass(name, app("v1", first, put, "0"), app("v2", changed, "", "session.getAttribute(\"user\")")))
                .isEqualTo(shown);
        assertThat(berth.log()).contains(reason == null ? name + "#2 serving" : reason);
    }

    @Test
    void anAnonymousClassDoesNotComeBackAsTheOneThatHasTakenItsName() throws Exception {
        String customer = "static Object customer() { return new Serializable() {}; }";
        String admin = "static Object admin() { return new Serializable() { int level; }; }";
        String put = "session.setAttribute(\"role\", Roles.customer());";

        assertThat(pass(
                        "roles",
                        app("v1", "class Roles { " + customer + " }", put, "0"),
                        app("v2", "class Roles { " + admin + customer + " }", put, "session.getAttribute(\"role\")")))
                .isEqualTo("null");
    }

    @Test
    void plainObjectsKeepTheirCyclesHashesAndSharing() throws Exception {
        String classes = """
                class Order extends Base {
                    final Set<Line> lines = new HashSet<>();
                    Price[] prices = {new Price(3, java.time.LocalDate.EPOCH)};
                    Order(int id) { this.id = id; }
                }
                class Base { long id; }
                record Price(int cents, java.time.LocalDate since) {}
                class Line {
                    final String name;
                    final List<Order> orders;
                    Line(String name, Order order) { this.name = name; this.orders = List.of(order); }
                    public int hashCode() { return name.hashCode(); }
                    public boolean equals(Object other) { return other instanceof Line line && line.name.equals(name); }
                }""";
        String put = """
                var order = new Order(7);
                var line = new Line("tea", order);
                order.lines.add(line);
                session.setAttribute("order", order);
                session.setAttribute("line", line);""";
        String show = """
                session.getAttribute("order") instanceof Order order && session.getAttribute("line") instanceof Line line
                        ? order.id + " " + order.prices[0] + " " + order.lines.contains(line) + " " + (line.orders.get(0) == order)
                        : "lost\"""";

        assertThat(pass("order", app("v1", classes, put, show), app("v2", classes, put, show)))
                .isEqualTo("7 Price[cents=3, since=1970-01-01] true true");
    }

    @Test
    void liveThingsAreLeftOutAndNamed() throws Exception {
        String classes = """
                class Holder { static final Stock STOCK = new Stock(); Object held; Holder(Object held) { this.held = held; } }
                class Stock { int count; }
                class MailService {}
                class Feed implements AutoCloseable { public void close() {} }""";
        String put = """
                session.setAttribute("socket", new Holder(new java.net.Socket()));
                session.setAttribute("thread", new Holder(new Thread()));
                session.setAttribute("stock", new Holder(Holder.STOCK));
                session.setAttribute("mail", new MailService());
                session.setAttribute("feed", new Feed());
                session.setAttribute("servlet", new Holder(this));
                session.setAttribute("data", new Holder(new Stock()));""";
        String show = "Collections.list(session.getAttributeNames())";

        assertThat(pass("live", app("v1", classes, put, show), app("v2", classes, put, show)))
                .isEqualTo("[data]");
        assertThat(berth.log())
                .contains(
                        "\"socket\": java.net.Socket is not serialisable",
                        "\"thread\": java.lang.Thread is not serialisable",
                        "\"stock\": app.Stock belongs to the whole app, which keeps it in app.Holder.STOCK",
                        "\"mail\": app.MailService is a service",
                        "\"feed\": app.Feed is a service",
                        "\"servlet\": app.Do is a servlet");
    }
}
