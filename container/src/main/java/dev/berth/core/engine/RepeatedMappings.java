package dev.berth.core.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.FilterMapping;
import org.eclipse.jetty.ee11.servlet.ServletHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.ee11.servlet.ServletMapping;
import org.eclipse.jetty.ee11.servlet.Source.Origin;
import org.jspecify.annotations.Nullable;

/** Where a descriptor maps a path to a class under a name of its own, that wins over the class's annotation. */
record RepeatedMappings(ServletHandler handler) {
    void drop() {
        for (ServletMapping annotated : handler.getServletMappings()) {
            if (annotated.getSource().getOrigin() == Origin.ANNOTATION) {
                for (ServletMapping declared : handler.getServletMappings()) {
                    if (declared.getSource().getOrigin() == Origin.DESCRIPTOR
                            && Objects.equals(classOf(declared), classOf(annotated))) {
                        giveWay(annotated, declared);
                    }
                }
            }
        }
    }

    private void giveWay(ServletMapping annotated, ServletMapping declared) {
        String[] left = Stream.of(annotated.getPathSpecs())
                .filter(path -> !declared.containsPathSpec(path))
                .toArray(String[]::new);
        if (left.length == annotated.getPathSpecs().length) {
            return;
        }
        annotated.setPathSpecs(left);
        // A filter may guard the servlet by its name.
        for (FilterMapping filter : handler.getFilterMappings()) {
            String[] names = filter.getServletNames();
            if (names != null && List.of(names).contains(annotated.getServletName())) {
                filter.setServletNames(Stream.concat(Stream.of(names), Stream.of(declared.getServletName()))
                        .toArray(String[]::new));
            }
        }
        if (left.length == 0) {
            remove(annotated);
        }
    }

    /** Its servlet goes too, or load-on-startup would make a second instance. */
    private void remove(ServletMapping annotated) {
        List<ServletMapping> mappings = new ArrayList<>(List.of(handler.getServletMappings()));
        mappings.remove(annotated);
        handler.setServletMappings(mappings.toArray(ServletMapping[]::new));
        String name = annotated.getServletName();
        if (mappings.stream().noneMatch(mapping -> mapping.getServletName().equals(name))) {
            handler.setServlets(Stream.of(handler.getServlets())
                    .filter(servlet -> !servlet.getName().equals(name)
                            || servlet.getSource().getOrigin() != Origin.ANNOTATION)
                    .toArray(ServletHolder[]::new));
        }
    }

    private @Nullable String classOf(ServletMapping mapping) {
        ServletHolder servlet = handler.getServlet(mapping.getServletName());
        return servlet == null ? null : servlet.getClassName();
    }
}
