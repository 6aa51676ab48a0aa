package dev.berth.feature.login;

import dev.berth.core.engine.CanonicalPath;
import dev.berth.core.engine.Constraints;
import dev.berth.core.engine.Redirects;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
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
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** FORM login, which redirects to the app's pages, or forwards where no browser could ask for them. */
final class FormLogin extends FormAuthenticator {
    private final Realm realm;
    private final Constraints constraints;
    /** The decoded paths of the login page and the error page. */
    private final List<String> pages;

    FormLogin(Realm realm, Constraints constraints) {
        super(null, null, pagesOf(constraints).stream().anyMatch(FormLogin::isHidden));
        this.realm = realm;
        this.constraints = constraints;
        this.pages = pagesOf(constraints);
    }

    @Override
    public @Nullable UserIdentity login(String name, Object password, Request request, Response response) {
        renewIdAtNextLogin(request);
        UserIdentity user = super.login(name, password, request, response);
        if (user != null) {
            realm.notePassword(request.getSession(true), user);
        }
        return user;
    }

    /** A folder that is declared as {@code /login} redirects to {@code /login/}, which must not need a login either. */
    @Override
    public boolean isLoginOrErrorPage(String encodedPath) {
        String path = URIUtil.decodePath(encodedPath);
        return pages.stream().anyMatch(page -> path.equals(page) || (path.equals(page + "/") && isFolder(page)));
    }

    /** Jetty passes the target of each of its redirects through this method. */
    @Override
    protected String encodeURL(String url, Request request) {
        return Redirects.location(request, super.encodeURL(Redirects.toAscii(url), request));
    }

    /** Another site's form must not be carried out once the user has logged in. */
    @Override
    public @Nullable AuthenticationState validateRequest(Request request, Response response, Callback callback)
            throws ServerAuthException {
        realm.endLoginIfPasswordChanged(request);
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
        if (!restored || !HttpMethod.GET.is(request.getMethod())) {
            return prepared;
        }
        Request post = as(HttpMethod.POST, prepared);
        if (!constraints.permits(post, state)) {
            // The request has passed as a GET, and a constraint may ask for another role to POST.
            throw new HttpException.RuntimeException(HttpStatus.FORBIDDEN_403);
        }
        return post;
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

    private static List<String> pagesOf(Configuration app) {
        return Stream.of(__FORM_LOGIN_PAGE, __FORM_ERROR_PAGE)
                .map(app::getParameter)
                .filter(page -> page != null && !page.isBlank())
                .map(FormLogin::pathOf)
                .toList();
    }

    private static String pathOf(String page) {
        try {
            return CanonicalPath.decode("/" + page.split("\\?", 2)[0]);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "<form-login-config> names " + page + ", which must be encoded like a URL. " + e.getMessage());
        }
    }

    private static boolean isHidden(String page) {
        return page.toUpperCase(Locale.ROOT).matches("/(WEB|META)-INF/.*");
    }

    private static boolean isFolder(String page) {
        return ServletContextHandler.getCurrentServletContext().getResourcePaths(page) != null;
    }
}
