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

/**
 * FORM login. It redirects to the app's login and error pages, or forwards to them if either is under WEB-INF or
 * META-INF, where a browser cannot request it.
 */
final class FormLogin extends FormAuthenticator {
    private final Realm realm;
    private final Constraints constraints;
    /** The decoded paths of the login page and the error page. */
    private final List<String> pages;

    FormLogin(Realm realm, Constraints constraints) {
        super(null, null, pagesOf(constraints).stream().anyMatch(FormLogin::isProtectedPath));
        this.realm = realm;
        this.constraints = constraints;
        this.pages = pagesOf(constraints);
    }

    @Override
    public @Nullable UserIdentity login(String name, Object password, Request request, Response response) {
        renewIdAtNextLogin(request);
        UserIdentity user = super.login(name, password, request, response);
        if (user != null) {
            realm.recordFingerprint(request.getSession(true), user);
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

    /**
     * Jetty saves a POST that needs a login, to replay it afterwards. A cross-site POST is shown to Jetty as a GET, so
     * that a forged form (CSRF) is not saved.
     */
    @Override
    public @Nullable AuthenticationState validateRequest(Request request, Response response, Callback callback)
            throws ServerAuthException {
        realm.endLoginIfPasswordChanged(request);
        Request validated = isCrossSitePostToApp(request) ? withMethod(HttpMethod.GET, request) : request;
        return super.validateRequest(validated, response, callback);
    }

    /**
     * After the login, Jetty restores the fields of a saved POST but leaves the method as GET, so the form would never
     * reach doPost.
     */
    @Override
    public Request prepareRequest(Request request, AuthenticationState state) {
        Session session = state instanceof AuthenticationState.Succeeded ? request.getSession(false) : null;
        boolean hasSavedForm =
                session != null && session.getAttribute(__J_POST) instanceof Fields form && !form.isEmpty();
        Request prepared = super.prepareRequest(request, state);
        boolean restored = hasSavedForm && session != null && session.getAttribute(__J_POST) == null;
        if (!restored || !HttpMethod.GET.is(request.getMethod())) {
            return prepared;
        }
        Request post = withMethod(HttpMethod.POST, prepared);
        if (!constraints.permits(post, state)) {
            // The request was authorised as a GET, and a constraint may require another role for POST.
            throw new HttpException.RuntimeException(HttpStatus.FORBIDDEN_403);
        }
        return post;
    }

    /**
     * Prevents session fixation. Jetty renews a session's id only at its first login, so whoever knew the id as one
     * user would share the login of the next.
     */
    static void renewIdAtNextLogin(Request request) {
        Session session = request.getSession(false);
        if (session != null) {
            session.removeAttribute(SecurityHandler.SESSION_AUTHENTICATED_ATTRIBUTE);
        }
    }

    private boolean isCrossSitePostToApp(Request request) {
        return HttpMethod.POST.is(request.getMethod())
                && request.getHeaders().contains("Sec-Fetch-Site", "cross-site")
                && !isJSecurityCheck(Request.getPathInContext(request));
    }

    private static Request withMethod(HttpMethod method, Request request) {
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

    private static boolean isProtectedPath(String page) {
        return page.toUpperCase(Locale.ROOT).matches("/(WEB|META)-INF/.*");
    }

    private static boolean isFolder(String page) {
        return ServletContextHandler.getCurrentServletContext().getResourcePaths(page) != null;
    }
}
