package dev.berth.feature.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.security.AuthenticationState;
import org.eclipse.jetty.security.ServerAuthException;
import org.eclipse.jetty.security.UserIdentity;
import org.eclipse.jetty.security.authentication.BasicAuthenticator;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** BASIC login that accepts both encodings in use: browsers send UTF-8, and many libraries send ISO 8859-1. */
final class BasicLogin extends BasicAuthenticator {
    @Override
    public UserIdentity login(String name, Object password, Request request, Response response) {
        return super.login(
                asUtf8IfValid(name),
                password instanceof String text ? asUtf8IfValid(text) : password,
                request,
                response);
    }

    @Override
    public AuthenticationState validateRequest(Request request, Response response, Callback callback)
            throws ServerAuthException {
        try {
            return super.validateRequest(request, response, callback);
        } catch (IllegalArgumentException notBase64) {
            HttpFields others = HttpFields.build(request.getHeaders()).remove(HttpHeader.AUTHORIZATION);
            Request anonymous = new Request.Wrapper(request) {
                @Override
                public HttpFields getHeaders() {
                    return others;
                }
            };
            return super.validateRequest(anonymous, response, callback);
        }
    }

    private static String asUtf8IfValid(String text) {
        String asUtf8 = new String(text.getBytes(ISO_8859_1), UTF_8);
        return new String(asUtf8.getBytes(UTF_8), ISO_8859_1).equals(text) ? asUtf8 : text;
    }
}
