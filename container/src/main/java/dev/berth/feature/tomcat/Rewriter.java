package dev.berth.feature.tomcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.CanonicalPath;
import dev.berth.core.engine.WelcomeFiles;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.catalina.util.URLEncoder;
import org.apache.catalina.valves.rewrite.RewriteRule;
import org.apache.tomcat.util.buf.UDecoder;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/**
 * Applies rewrite rules before the request is mapped, so that constraints and filters see the new path. Tomcat's valve
 * needs Tomcat's own request, so only its rules are used.
 */
final class Rewriter extends Handler.Wrapper {
    private static final int MOST_ROUNDS = 1000;

    private final List<RewriteRule> rules;
    private final AppContext context;

    Rewriter(RewriteRules rules, AppContext context, Handler app) {
        super(app);
        this.rules = rules.list;
        this.context = context;
    }

    @Override
    public boolean handle(Request request, Response plain, Callback callback) throws Exception {
        Response response = plain;
        String inApp = CanonicalPath.decode(request.getHttpURI().getPath())
                .substring(URIUtil.decodePath(context.getRequestContextPath()).length());
        if (inApp.isEmpty()) {
            return super.handle(request, response, callback); // It is redirected to the app's root.
        }
        String path = WelcomeFiles.resolve(context, inApp);
        RewriteVariables variables = new RewriteVariables(request, context, path);
        // Rules see a decoded path, except for what would change its meaning in their result.
        String sent = path.replace("%", "%25").replace(";", "%3b").replace("?", "%3f");
        Target target = new Target(sent, request.getHttpURI().getQuery());
        for (int next = 0, rounds = 0; next < rules.size(); ) {
            RewriteRule rule = rules.get(next++);
            CharSequence result = rule.evaluate(target.url, variables);
            if (result == null) {
                while (rules.get(next - 1).isChain() && next < rules.size()) {
                    next++;
                }
                continue;
            }
            target.apply(rule, result.toString());
            if (rule.isForbidden() || rule.isGone()) {
                Response.writeError(
                        request, response, callback, rule.isGone() ? HttpStatus.GONE_410 : HttpStatus.FORBIDDEN_403);
                return true;
            }
            if (rule.isRedirect()) {
                redirect(rule, target, response, callback);
                return true;
            }
            applySideEffects(rule, request, response);
            response = rule.isType() ? withType(rule.getTypeValue(), response) : response;
            if (rule.isLast()) {
                break;
            }
            if (rule.isNext() && ++rounds > MOST_ROUNDS) {
                throw new IllegalStateException("The rule for " + rule.getPatternString() + " in rewrite.config loops");
            }
            next = rule.isNext() ? 0 : next + rule.getSkip();
        }
        return target.url.equals(sent)
                ? super.handle(request, response, callback)
                : serve(target, request, response, callback);
    }

    private boolean serve(Target target, Request request, Response response, Callback callback) throws Exception {
        String path;
        try {
            path = CanonicalPath.normalize(target.path().startsWith("/") ? target.path() : "/" + target.path());
        } catch (IllegalArgumentException refused) {
            Response.writeError(request, response, callback, HttpStatus.BAD_REQUEST_400);
            return true;
        }
        // That of the last segment may be the session's id.
        String parameter = request.getHttpURI().getParam();
        HttpURI uri = HttpURI.build(
                        request.getHttpURI(),
                        context.getRequestContextPath() + path + (parameter == null ? "" : ";" + parameter))
                .query(target.query())
                .asImmutable();
        return super.handle(Request.serveAs(request, uri), response, callback);
    }

    private void redirect(RewriteRule rule, Target target, Response response, Callback callback) {
        String path = target.path();
        String query = target.query();
        String location = (path.startsWith("/") ? context.getRequestContextPath() + path : path)
                + (query == null ? "" : "?" + query);
        response.setStatus(rule.getRedirectCode());
        response.getHeaders()
                .put(HttpHeader.LOCATION, rule.isNoescape() ? UDecoder.URLDecode(location, UTF_8) : location);
        callback.succeeded();
    }

    private static void applySideEffects(RewriteRule rule, Request request, Response response) {
        if (rule.isCookie()) {
            Response.addCookie(
                    response,
                    HttpCookie.build(rule.getCookieName(), rule.getCookieResult())
                            .domain(rule.getCookieDomain())
                            .maxAge(rule.getCookieLifetime())
                            .path(rule.getCookiePath())
                            .secure(rule.isCookieSecure())
                            .httpOnly(rule.isCookieHttpOnly())
                            .build());
        }
        for (int i = 0; i < rule.getEnvSize(); i++) {
            request.setAttribute(rule.getEnvName(i), rule.getEnvResult(i));
        }
    }

    /** The servlet for files sets a type of its own, so this one is set as the answer leaves. */
    private static Response withType(String type, Response response) {
        return new Response.Wrapper(response.getRequest(), response) {
            @Override
            public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
                if (!isCommitted() && getStatus() < HttpStatus.MULTIPLE_CHOICES_300) {
                    getHeaders().put(HttpHeader.CONTENT_TYPE, type);
                }
                super.write(last, content, callback);
            }
        };
    }

    /** Where the rules so far lead. */
    private static final class Target {
        private static final URLEncoder PATH = keepingEscapes(URLEncoder.DEFAULT);
        private static final URLEncoder QUERY = keepingEscapes(URLEncoder.QUERY);

        private final @Nullable String sentQuery;
        private String url;
        private boolean appendsQuery;
        private boolean discardsQuery;

        Target(String url, @Nullable String sentQuery) {
            this.url = url;
            this.sentQuery = sentQuery;
        }

        void apply(RewriteRule rule, String result) {
            url = result;
            appendsQuery |= rule.isQsappend();
            discardsQuery |= rule.isQsdiscard();
        }

        String path() {
            return PATH.encode(url.split("\\?", 2)[0], UTF_8);
        }

        @Nullable
        String query() {
            String[] parts = url.split("\\?", 2);
            String kept = discardsQuery || (parts.length == 2 && !appendsQuery) ? null : sentQuery;
            if (parts.length == 1 || parts[1].isEmpty()) {
                return kept;
            }
            return QUERY.encode(parts[1], UTF_8) + (kept == null || kept.isEmpty() ? "" : "&" + kept);
        }

        private static URLEncoder keepingEscapes(URLEncoder encoder) {
            URLEncoder copy = (URLEncoder) encoder.clone();
            copy.addSafeCharacter('%');
            return copy;
        }
    }
}
