package dev.berth.feature.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** The app of these tests. Each path under /do/ does one thing to the session. */
final class Shop {
    private static final String SERVLET = """
            String op = request.getPathInfo().substring(1);
            String version = request.getServletContext().getInitParameter("version");
            if (op.equals("version")) { out.print(version); return; }
            if (op.equals("peek")) {
                HttpSession found = request.getSession(false);
                out.print(version + " " + (found == null ? "no session" : found.getAttribute("cart")));
                return;
            }
            HttpSession session = request.getSession();
            if (request.getParameter("flush") != null) { out.print("begun "); response.flushBuffer(); }
            if (request.getParameter("until") != null) {
                Path gate = Path.of(request.getParameter("until"));
                new FileOutputStream(gate + ".waiting", true).close();
                while (!Files.exists(gate)) Thread.sleep(10);
            }
            String name = request.getParameter("name");
            switch (op) {
                case "add" -> out.print(version + " " + Cart.add(session));
                case "add-async" -> {
                    AsyncContext async = request.startAsync();
                    async.setTimeout(0);
                    async.start(() -> {
                        java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
                        out.print(version + " " + Cart.add(session));
                        async.complete();
                    });
                }
                case "socket" -> session.setAttribute(name, new ArrayList<>(List.of(new java.net.Socket())));
                case "coupon" -> session.setAttribute(name, Class.forName("app.Coupon").getConstructor().newInstance());
                case "remove" -> session.removeAttribute(name);
                case "names" -> out.print(new TreeSet<>(Collections.list(session.getAttributeNames())));
                case "share" -> session.setAttribute("basket", session.getAttribute("cart"));
                case "shared" -> out.print(session.getAttribute("cart") == session.getAttribute("basket"));
                case "lasts" -> session.setMaxInactiveInterval(Integer.parseInt(request.getParameter("seconds")));
                case "add-by-accessor" -> session.getAccessor().access(same -> out.print(version + " " + Cart.add(same)));
                case "renew" -> request.changeSessionId();
                case "end" -> session.invalidate();
                case "who" -> out.print(request.getRemoteUser() + " " + request.isUserInRole("buyer") + " " + name);
                default -> response.sendError(404);
            }""";

    /** It changes in place, with no further call of setAttribute. */
    private static final String CART = """
            package app;
            public class Cart implements Serializable, HttpSessionBindingListener, HttpSessionActivationListener {
                private record Item(int number) implements Serializable {}
                private volatile Item last = new Item(0);
                static int add(HttpSession session) {
                    synchronized (session) {
                        if (session.getAttribute("cart") == null) session.setAttribute("cart", new Cart());
                        Cart cart = (Cart) session.getAttribute("cart");
                        cart.last = new Item(cart.last.number() + 1);
                        return cart.last.number();
                    }
                }
                public String toString() { return "" + last.number(); }
                public void valueUnbound(HttpSessionBindingEvent e) { Events.note(e, "unbound"); }
                public void sessionWillPassivate(HttpSessionEvent e) { Events.note(e, "passivated"); }
                public void sessionDidActivate(HttpSessionEvent e) { Events.note(e, "activated"); }
            }""";

    private static final String EVENTS = """
            package app;
            @WebListener
            public class Events implements HttpSessionListener, HttpSessionAttributeListener {
                public void sessionCreated(HttpSessionEvent e) { note(e, "created"); }
                public void sessionDestroyed(HttpSessionEvent e) {
                    note(e, "destroyed with " + e.getSession().getAttribute("cart"));
                }
                public void attributeRemoved(HttpSessionBindingEvent e) { note(e, "removed"); }
                static synchronized void note(HttpSessionEvent e, String what) {
                    ServletContext context = e.getSession().getServletContext();
                    try (Writer file = new FileWriter(context.getContextPath().substring(1) + ".events", true)) {
                        file.write(context.getInitParameter("version") + " " + what + "\\n");
                    } catch (IOException x) {
                        throw new UncheckedIOException(x);
                    }
                }
            }""";

    private static final String LOGIN = """
            <security-constraint>
              <web-resource-collection><url-pattern>/do/*</url-pattern></web-resource-collection>
              <auth-constraint><role-name>buyer</role-name></auth-constraint>
            </security-constraint>
            <security-constraint>
              <web-resource-collection><url-pattern>/do/version</url-pattern></web-resource-collection>
            </security-constraint>
            <login-config>
              <auth-method>FORM</auth-method>
              <form-login-config>
                <form-login-page>/login.html</form-login-page><form-error-page>/login.html</form-error-page>
              </form-login-config>
            </login-config>
            <security-role><role-name>buyer</role-name></security-role>""";

    static final String COUPON = "package app; public class Coupon implements Serializable { int percent; }";

    private Shop() {}

    static TestApp version(String version) {
        return version(version, "");
    }

    static TestApp version(String version, String webXml) {
        return new TestApp()
                .servlet("Do", "/do/*", SERVLET)
                .source(CART)
                .source(EVENTS)
                .file("login.html", "Who are you?")
                .webXml("<context-param><param-name>version</param-name><param-value>" + version
                        + "</param-value></context-param>" + webXml);
    }

    /** Only the user of {@link #addUser} gets in. */
    static TestApp withLogin(String version) {
        return version(version, LOGIN);
    }

    /** ada, whose password is open-sesame. */
    static void addUser(Berth berth) throws IOException {
        String line = "ada:pbkdf2-sha256$1$c2FsdA$6zKo7W1vXXA6yz+4qfTgPfvH9HERAc3LRyJp8z3/AR0:buyer";
        berth.put("conf/users", ("berth-users 1\n" + line).getBytes(UTF_8));
    }

    static void deploy(Berth berth, String app, String version) throws IOException {
        deploy(berth, app, version, version(version));
    }

    static void deploy(Berth berth, String app, String version, TestApp content) throws IOException {
        berth.drop(app, content).awaitText("/" + app + "/do/version", version);
    }

    /** What the app's listeners were told, in all its generations. */
    static List<String> events(Berth berth, String app) throws IOException {
        return Files.readAllLines(berth.home.resolve(app + ".events"));
    }
}
