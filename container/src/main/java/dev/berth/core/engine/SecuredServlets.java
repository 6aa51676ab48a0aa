package dev.berth.core.engine;

import static java.util.stream.Collectors.toSet;

import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.annotation.ServletSecurity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.ee11.annotations.AnnotationIntrospector;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.ee11.servlet.security.ConstraintMapping;
import org.eclipse.jetty.ee11.servlet.security.ConstraintSecurityHandler;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code @ServletSecurity} and {@code setServletSecurity} into constraints once all mappings are known. Jetty
 * would miss nested classes, servlets from {@code createServlet}, and mappings that are added after the call.
 */
final class SecuredServlets {
    private final Map<String, ServletSecurityElement> setInCode = new HashMap<>();
    private final Set<Class<?>> createdByContext = new HashSet<>();
    private final AppContext context;

    SecuredServlets(AppContext context) {
        this.context = context;
    }

    /** Returns the servlet's patterns that keep the constraint of a descriptor. */
    Set<String> set(ServletRegistration servlet, ServletSecurityElement security) {
        setInCode.put(servlet.getName(), security);
        return servlet.getMappings().stream()
                .filter(constrainedPatterns()::contains)
                .collect(toSet());
    }

    void noteCreated(Class<?> servlet) {
        createdByContext.add(servlet);
    }

    void addConstraints() {
        Set<String> inDescriptors = constrainedPatterns();
        for (ServletHolder servlet : context.getServletHandler().getServlets()) {
            ServletSecurityElement security = securityOf(servlet);
            if (security == null) {
                continue;
            }
            for (String pattern : servlet.getRegistration().getMappings()) {
                if (!inDescriptors.contains(pattern)) {
                    ConstraintSecurityHandler.createConstraintsWithMappingsForPath(servlet.getName(), pattern, security)
                            .forEach(context.constraints()::addConstraintMapping);
                }
            }
        }
    }

    /** The specification ignores the annotation on an object that the app made itself, and under metadata-complete. */
    private @Nullable ServletSecurityElement securityOf(ServletHolder servlet) {
        Class<?> type = servlet.getHeldClass();
        ServletSecurity annotation = type == null ? null : type.getAnnotation(ServletSecurity.class);
        if (annotation == null || setInCode.containsKey(servlet.getName())) {
            return setInCode.get(servlet.getName());
        }
        boolean counts = servlet.isInstance()
                ? createdByContext.contains(type)
                : new AnnotationIntrospector(context).isIntrospectable(type, servlet);
        return counts ? new ServletSecurityElement(annotation) : null;
    }

    private Set<String> constrainedPatterns() {
        return context.constraints().getConstraintMappings().stream()
                .map(ConstraintMapping::getPathSpec)
                .collect(toSet());
    }
}
