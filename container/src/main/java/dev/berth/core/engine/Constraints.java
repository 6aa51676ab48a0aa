package dev.berth.core.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.ee11.servlet.security.ConstraintMapping;
import org.eclipse.jetty.ee11.servlet.security.ConstraintSecurityHandler;
import org.eclipse.jetty.http.pathmap.MatchedResource;
import org.eclipse.jetty.http.pathmap.PathMappings;
import org.eclipse.jetty.http.pathmap.PathSpecGroup;
import org.eclipse.jetty.security.AuthenticationState;
import org.eclipse.jetty.security.Constraint;
import org.eclipse.jetty.security.Constraint.Authorization;
import org.eclipse.jetty.security.Constraint.Transport;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds a request's security constraint by the same decoded path as its servlet. Jetty would match the encoded one, and
 * would let a constraint that names a method hide the others on its pattern.
 */
public final class Constraints extends ConstraintSecurityHandler {
    private volatile PathMappings<List<ConstraintMapping>> byPattern = new PathMappings<>();

    Constraints() {}

    /** Call this once the app has declared all its constraints. */
    void index() {
        Map<String, List<ConstraintMapping>> grouped = new HashMap<>();
        for (ConstraintMapping mapping : getConstraintMappings()) {
            UrlPatterns.literalAndDecoded(mapping.getPathSpec())
                    .forEach(pattern -> grouped.computeIfAbsent(pattern, unused -> new ArrayList<>())
                            .add(mapping));
        }
        PathMappings<List<ConstraintMapping>> indexed = new PathMappings<>();
        grouped.forEach(indexed::put);
        byPattern = indexed;
    }

    /** For a request whose method has changed since it passed its constraint. */
    public boolean permits(Request request, AuthenticationState login) {
        Constraint constraint = getConstraint(Request.getPathInContext(request), request);
        return constraint.getAuthorization() != Authorization.FORBIDDEN
                && (constraint.getTransport() != Transport.SECURE || request.isSecure())
                && isAuthorized(constraint, login);
    }

    @Override
    protected Constraint getConstraint(String encodedPath, Request request) {
        String path = Request.asInContext(request, ServletContextRequest.class).getDecodedPathInContext();
        Constraint constraint = forMethod(byPattern.getMatched(path), request.getMethod());
        if (!encodedPath.endsWith("/") || constraint.getAuthorization() != Authorization.ALLOWED) {
            return constraint;
        }
        // A welcome file that is open to all is still guarded by a pattern that names its folder exactly.
        var folder = byPattern.getMatched(URIUtil.decodePath(encodedPath));
        if (folder == null || !isExact(folder.getPathSpec().getGroup())) {
            return constraint;
        }
        Constraint ofFolder = forMethod(folder, request.getMethod());
        return constraint.getTransport() == Transport.SECURE
                ? new Constraint.Builder(ofFolder).transport(Transport.SECURE).build()
                : ofFolder;
    }

    private static boolean isExact(PathSpecGroup group) {
        return group == PathSpecGroup.EXACT || group == PathSpecGroup.ROOT;
    }

    /** Section 13.8 of Servlet 6.1: of the best pattern's constraints, those that cover the method are combined. */
    private Constraint forMethod(@Nullable MatchedResource<List<ConstraintMapping>> best, String method) {
        if (best == null) {
            return Constraint.ALLOWED;
        }
        List<ConstraintMapping> mappings = best.getResource();
        return mappings.stream()
                .filter(mapping -> covers(mapping, method, mappings))
                .map(ConstraintMapping::getConstraint)
                .reduce(this::combineServletConstraints)
                .orElse(isDenyUncoveredHttpMethods() ? Constraint.FORBIDDEN : Constraint.ALLOWED);
    }

    /** Jetty reads a collection that omits GET and POST as two mappings, which share one constraint and omit one each. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean covers(ConstraintMapping mapping, String method, List<ConstraintMapping> all) {
        if (!mapping.hasMethodOmissions()) {
            return mapping.getMethod() == null || mapping.getMethod().equals(method);
        }
        return all.stream()
                .filter(other -> other.getConstraint() == mapping.getConstraint() && other.hasMethodOmissions())
                .noneMatch(other -> List.of(other.getMethodOmissions()).contains(method));
    }
}
