package dev.berth.login;

import dev.berth.config.Home;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.security.EmptyLoginService;

/** Gives each app its login service. */
public final class Logins {
    @SuppressWarnings("unused")
    public Logins(Home home) {}

    public void install(WebAppContext context) {
        context.getSecurityHandler().setLoginService(new EmptyLoginService());
    }
}
