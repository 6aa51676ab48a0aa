package dev.berth.core.engine;

import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.annotation.WebServlet;
import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.ee11.annotations.WebFilterAnnotation;
import org.eclipse.jetty.ee11.annotations.WebListenerAnnotation;
import org.eclipse.jetty.ee11.annotations.WebServletAnnotation;
import org.eclipse.jetty.ee11.webapp.FragmentDescriptor;
import org.eclipse.jetty.ee11.webapp.MetaData;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.util.resource.Resource;

/** Tells Jetty of the annotated servlets, filters and listeners. Merging them with descriptors stays its job. */
final class WebAnnotations {
    private WebAnnotations() {}

    static void discover(WebAppContext context, List<Library> libraries) {
        MetaData metaData = context.getMetaData();
        Set<String> seen = new HashSet<>();
        for (Library library : libraries) {
            Resource source = context.getResourceFactory().newResource(library.path());
            FragmentDescriptor fragment = metaData.getFragmentDescriptorForJar(source);
            if (fragment != null && fragment.getMetaDataComplete()) {
                continue;
            }
            for (String name : annotated(context, library, WebServlet.class, "The servlet", seen)) {
                metaData.addDiscoveredAnnotation(new WebServletAnnotation(context, name, source));
            }
            for (String name : annotated(context, library, WebFilter.class, "The filter", seen)) {
                metaData.addDiscoveredAnnotation(new WebFilterAnnotation(context, name, source));
            }
            for (String name : annotated(context, library, WebListener.class, "The listener", seen)) {
                metaData.addDiscoveredAnnotation(new WebListenerAnnotation(context, name, source));
            }
        }
    }

    /** Where a class exists twice, it counts once, and only if the copy that is loaded has the annotation. */
    private static List<String> annotated(
            WebAppContext context,
            Library library,
            Class<? extends Annotation> annotation,
            String role,
            Set<String> seen) {
        return library.scan().byAnnotation().getOrDefault(annotation.getName(), List.of()).stream()
                .filter(name -> seen.add(role + name)
                        && ClassNotLoadable.check(context.getClassLoader(), role, name)
                                .isAnnotationPresent(annotation))
                .toList();
    }
}
