package dev.berth.login;

import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.security.AuthenticationState;
import org.eclipse.jetty.security.SecurityHandler;
import org.eclipse.jetty.security.ServerAuthException;
import org.eclipse.jetty.security.UserIdentity;
import org.eclipse.jetty.security.authentication.FormAuthenticator;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Session;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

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

    /** Another site's form must not be carried out once the user has logged in. */
    @Override
    public @Nullable AuthenticationState validateRequest(Request request, Response response, Callback callback)
            throws ServerAuthException {
        boolean foreign = HttpMethod.POST.is(request.getMethod())
                && request.getHeaders().contains("Sec-Fetch-Site", "cross-site")
                && !isJSecurityCheck(Request.getPathInContext(request));
        return super.validateRequest(foreign ? as(HttpMethod.GET, request) : request, response, callback);
    }

    /** Jetty gives back the fields of a form that met the login, but as a GET, which would never reach doPost. */
    @Override
    public Request prepareRequest(Request request, AuthenticationState state) {
        Session session = state instanceof AuthenticationState.Succeeded ? request.getSession(false) : null;
        boolean saved = session != null && session.getAttribute(__J_POST) instanceof Fields form && !form.isEmpty();
        Request prepared = super.prepareRequest(request, state);
        boolean restored = saved && session != null && session.getAttribute(__J_POST) == null;
        return restored && HttpMethod.GET.is(request.getMethod()) ? as(HttpMethod.POST, prepared) : prepared;
    }

    /** Jetty renews an id once only, so whoever knew it as one user would share the next user's login. */
    static void renewIdAtNextLogin(Request request) {
        Session session = request.getSession(false);
        if (session != null) {
            session.removeAttribute(SecurityHandler.SESSION_AUTHENTICATED_ATTRIBUTE);
        }
    }

    private static Request as(HttpMethod method, Request request) {
        return new Request.Wrapper(request) {
            @Override
            public String getMethod() {
                return method.asString();
            }
        };
    }

    private static boolean hasHiddenPage(Configuration app) {
        return Stream.of(__FORM_LOGIN_PAGE, __FORM_ERROR_PAGE)
                .map(key -> String.valueOf(app.getParameter(key)).toUpperCase(Locale.ROOT))
                .anyMatch(page -> page.startsWith("/WEB-INF/"));
    }
}
