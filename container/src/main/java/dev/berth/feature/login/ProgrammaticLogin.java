package dev.berth.feature.login;

import static org.eclipse.jetty.security.authentication.SessionAuthentication.AUTHENTICATED_ATTRIBUTE;

import org.eclipse.jetty.security.AuthenticationState;
import org.eclipse.jetty.security.UserIdentity;
import org.eclipse.jetty.security.authentication.LoginAuthenticator;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Session;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Programmatic login, for an app that declares no supported {@code auth-method}. It never challenges a client, but
 * {@code request.login} works, as on Tomcat.
 */
final class ProgrammaticLogin extends LoginAuthenticator {
    private final Realm realm;

    ProgrammaticLogin(Realm realm) {
        this.realm = realm;
    }

    @Override
    public String getAuthenticationType() {
        return "NONE";
    }

    @Override
    public @Nullable UserIdentity login(String name, Object password, Request request, Response response) {
        FormLogin.renewIdAtNextLogin(request);
        UserIdentity user = super.login(name, password, request, response);
        if (user != null) {
            var login = newSessionAuthentication(getAuthenticationType(), user, null);
            Session session = request.getSession(true);
            realm.recordFingerprint(session, user);
            session.setAttribute(AUTHENTICATED_ATTRIBUTE, login);
        }
        return user;
    }

    @Override
    public void logout(Request request, Response response) {
        Session session = request.getSession(false);
        if (session != null) {
            session.removeAttribute(AUTHENTICATED_ATTRIBUTE);
        }
    }

    @Override
    public @Nullable AuthenticationState validateRequest(Request request, Response response, Callback callback) {
        realm.endLoginIfPasswordChanged(request);
        Session session = request.getSession(false);
        return session != null
                        && session.isValid()
                        && session.getAttribute(AUTHENTICATED_ATTRIBUTE) instanceof AuthenticationState.Succeeded login
                        && getLoginService().validate(login.getUserIdentity())
                ? login
                : null;
    }
}
