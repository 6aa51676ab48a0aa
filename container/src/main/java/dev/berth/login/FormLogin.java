package dev.berth.login;

import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.jetty.security.SecurityHandler;
import org.eclipse.jetty.security.UserIdentity;
import org.eclipse.jetty.security.authentication.FormAuthenticator;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Session;

/** FORM login, which redirects to the app's pages, or forwards where no browser could ask for them. */
final class FormLogin extends FormAuthenticator {
    FormLogin(Configuration app) {
        super(null, null, hasHiddenPage(app));
    }

    @Override
    public UserIdentity login(String name, Object password, Request request, Response response) {
        renewIdAtNextLogin(request);
        return super.login(name, password, request, response);
    }

    /** Jetty renews an id once only, so whoever knew it as one user would share the next user's login. */
    static void renewIdAtNextLogin(Request request) {
        Session session = request.getSession(false);
        if (session != null) {
            session.removeAttribute(SecurityHandler.SESSION_AUTHENTICATED_ATTRIBUTE);
        }
    }

    private static boolean hasHiddenPage(Configuration app) {
        return Stream.of(__FORM_LOGIN_PAGE, __FORM_ERROR_PAGE)
                .map(key -> String.valueOf(app.getParameter(key)).toUpperCase(Locale.ROOT))
                .anyMatch(page -> page.startsWith("/WEB-INF/"));
    }
}
