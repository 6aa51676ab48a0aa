package dev.berth.feature.login;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.engine.Constraints;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.security.Authenticator;

/** Lets each app check logins against {@code conf/users}, which is not read until one needs it. */
public final class LoginFeature {
    private final Users users;

    public LoginFeature(Home home) {
        users = new Users(new UsersFile(home));
    }

    /** Call it before the context starts. */
    public void install(WebAppContext context) {
        Constraints constraints = (Constraints) context.getSecurityHandler();
        Realm realm = new Realm(users, constraints);
        constraints.setLoginService(realm);
        constraints.setAuthenticatorFactory(
                (server, scope, declared) -> authenticator(context.getContextPath(), realm, constraints));
    }

    private Authenticator authenticator(String path, Realm realm, Constraints declared) {
        String method = Objects.toString(declared.getAuthenticationType(), "").toUpperCase(Locale.ROOT);
        if (method.equals("BASIC") || method.equals("FORM")) {
            if (users.isEmpty()) {
                Log.warn(
                        "the app at " + path + " declares a login, and conf/users has no users, so it admits nobody.",
                        "Add one with: berth user add NAME --role ROLE");
            }
            return method.equals("BASIC") ? new BasicLogin() : new FormLogin(realm, declared);
        }
        if (!method.isEmpty() && !method.equals("NONE")) {
            Log.warn(
                    "the app at " + path + " declares " + method + " login, so its protected pages admit nobody.",
                    "Berth has BASIC and FORM. Change auth-method in web.xml.");
        }
        return new CodeLogin(realm);
    }
}
