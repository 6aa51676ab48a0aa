package dev.berth.feature.login;

import dev.berth.core.config.Home;
import dev.berth.core.config.Log;
import dev.berth.core.config.Settings;
import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.Constraints;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.security.Authenticator;

/** Lets each app check logins against {@code conf/users}, which is not read until one needs it. */
public final class LoginFeature implements Feature {
    private Users users;

    @Override
    public Map<String, Class<?>> commands() {
        return Map.of("user", UserCommand.class);
    }

    @Override
    public void open(Home home, Settings settings, WebServer web) {
        users = new Users(new UsersFile(home));
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        AppContext context = generation.context();
        Constraints constraints = context.constraints();
        Realm realm = new Realm(users, constraints);
        constraints.setLoginService(realm);
        constraints.setAuthenticatorFactory(
                (server, scope, declared) -> authenticator(context.getContextPath(), realm, constraints));
        return Hooks.NONE;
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
        return new ProgrammaticLogin(realm);
    }
}
