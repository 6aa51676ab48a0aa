package dev.berth.feature.naming;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jetty.ee11.plus.webapp.PlusDescriptorProcessor;
import org.eclipse.jetty.ee11.webapp.Descriptor;
import org.eclipse.jetty.ee11.webapp.DescriptorProcessor;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.xml.XmlParser.Node;
import org.jspecify.annotations.Nullable;

/** Reads the naming elements of web.xml and then of each fragment. The first declaration of a name wins. */
final class ReferenceProcessor implements DescriptorProcessor {
    private final Set<String> declared = new HashSet<>();
    private final String app;
    private final Namespace names;
    private final Injector injector;
    private final Map<String, String> overrides;

    /** @param overrides the values of entries that the app's settings give */
    ReferenceProcessor(String app, Namespace names, Injector injector, Map<String, String> overrides) {
        this.app = app;
        this.names = names;
        this.injector = injector;
        this.overrides = overrides;
    }

    @Override
    public void process(WebAppContext context, @Nullable Descriptor descriptor) throws Exception {
        if (descriptor == null) {
            return;
        }
        for (Object child : descriptor.getRoot()) {
            if (child instanceof Node node) {
                switch (node.getTag()) {
                    case "env-entry" -> readEnvEntry(context, node);
                    case "resource-ref" -> readReference(node, text(node, "res-ref-name"));
                    case "resource-env-ref", "message-destination-ref" ->
                        readReference(node, text(node, node.getTag() + "-name"));
                    case "post-construct" ->
                        callbacks(context, descriptor).visitPostConstruct(context, descriptor, node);
                    case "pre-destroy" -> callbacks(context, descriptor).visitPreDestroy(context, descriptor, node);
                    case "data-source" ->
                        Log.warn(
                                app + ": <data-source> " + text(node, "name") + " in web.xml has no effect.",
                                "Declare it in " + names.settingsFile() + ", as docs/jndi.md shows.");
                    default -> {}
                }
            }
        }
    }

    private void readEnvEntry(WebAppContext context, Node node) throws Refusal, ClassNotFoundException {
        String name = text(node, "env-entry-name").replaceFirst("^java:comp/env/", "");
        if (declared.add(name)) {
            String type = Objects.toString(node.getString("env-entry-type", false, true), "java.lang.String");
            String value = overrides.getOrDefault(name, node.getString("env-entry-value", false, true));
            if (value != null && (!value.isEmpty() || type.equals("java.lang.String"))) {
                names.bind(name, EntryType.parse(name, value, type, context.getClassLoader()));
            }
            injector.link(name, text(node, "lookup-name"));
        }
        readInjectionTargets(node, name);
    }

    /** As on Tomcat, a missing resource does not stop the app from starting, since it may never look it up. */
    private void readReference(Node node, String name) throws Refusal, ClassNotFoundException {
        injector.link(name, text(node, "lookup-name"));
        injector.link(name, text(node, "mapped-name"));
        if (declared.add(name) && names.find(name).isEmpty()) {
            Log.warn(
                    app + ": web.xml refers to " + name + ", which is not declared, so looking it up will fail.",
                    "Declare it in " + names.settingsFile() + ", as docs/jndi.md shows.");
        }
        readInjectionTargets(node, name);
    }

    private void readInjectionTargets(Node node, String name) throws Refusal, ClassNotFoundException {
        for (Iterator<Node> each = node.iterator("injection-target"); each.hasNext(); ) {
            Node target = each.next();
            injector.addTarget(text(target, "injection-target-class"), text(target, "injection-target-name"), name);
        }
    }

    private static PlusDescriptorProcessor callbacks(WebAppContext context, Descriptor descriptor) {
        PlusDescriptorProcessor jetty = new PlusDescriptorProcessor();
        jetty.start(context, descriptor);
        return jetty;
    }

    private static String text(Node node, String tag) {
        return Objects.toString(node.getString(tag, false, true), "");
    }
}
