package dev.berth.tool.admin;

import dev.berth.core.config.Settings;
import dev.berth.tool.admin.Reports.Link;
import dev.berth.tool.admin.Reports.SignIn;
import dev.berth.tool.admin.Tokens.Role;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the files of the admin web page, and issues the single-use link that signs a browser in. */
final class Console {
    static final String PAGE = "/page/";

    private static final Pattern FILE = Pattern.compile(PAGE + "([^/]*)/([\\w-]+\\.(html|css|js|svg))?");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    /** A browser sends no Authorization header for a page or its scripts, so a secret in the path protects them. */
    private final String pathSecret = Tokens.random().substring(32);

    private final Tokens tokens;
    private final URI address;
    private final Duration linkTime;
    private final Duration consoleTime;

    Console(Tokens tokens, URI address, Settings settings) {
        this.tokens = tokens;
        this.address = address;
        this.linkTime = settings.get(AdminSettings.LINK_TIME);
        this.consoleTime = settings.get(AdminSettings.CONSOLE_TIME);
    }

    /** The ticket is in the URL's fragment, so it appears in no proxy's log and in no Referer header. */
    Link link() {
        return new Link(address + PAGE + pathSecret + "/#" + tokens.issue(Role.TICKET, linkTime), linkTime.toSeconds());
    }

    SignIn signIn(String ticket) throws Rejection {
        if (!tokens.consume(ticket)) {
            throw AccessChecks.unauthorized();
        }
        return new SignIn(tokens.issue(Role.BROWSER, consoleTime), consoleTime.toSeconds());
    }

    void serve(AdminRequest call) throws Rejection, IOException {
        Matcher file = FILE.matcher(call.path());
        if (!file.matches() || !Tokens.constantTimeEquals(file.group(1), pathSecret)) {
            // After a restart, this is what a reload of the page gets.
            call.send(401, "text/html; charset=utf-8", resource("signed-out.html"));
            return;
        }
        String name = file.group(2) == null ? "index.html" : file.group(2);

        String type = TYPES.get(name.substring(name.indexOf('.') + 1));
        call.send(200, type + "; charset=utf-8", resource(name));
    }

    private static byte[] resource(String name) throws Rejection, IOException {
        try (InputStream content = Console.class.getResourceAsStream("page/" + name)) {
            if (content == null) {
                throw new Rejection(404, "The page has no file " + name + ".", "");
            }
            return content.readAllBytes();
        }
    }
}
