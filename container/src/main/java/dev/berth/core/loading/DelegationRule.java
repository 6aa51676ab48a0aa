package dev.berth.core.loading;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The delegation policy. It works on paths such as {@code a/b/C.class}, so classes and resources cannot drift apart. */
enum DelegationRule {
    JDK(true, "The JDK's classes always come from above."),
    API(true, "The APIs that Berth supplies always come from above."),
    FALLBACK(false, "Berth offers this where neither the app nor lib/ has it."),
    OWN(false, "Berth's own libraries are invisible, so only the app and lib/ can supply this.");

    private static final ClassLoader BERTH = DelegationRule.class.getClassLoader();
    private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();
    private static final Set<String> JDK_FOLDERS = jdkFolders();

    /** Compiled pages link against the last three, and must get the classes that the JSP engine has. */
    private static final List<String> APIS = List.of(
            "jakarta/servlet/",
            "jakarta/annotation/",
            "jakarta/el/",
            "jakarta/websocket/",
            "org/apache/jasper/",
            "org/apache/el/",
            "org/apache/tomcat/InstanceManager.");

    /** What the APIs look up by name through the context loader, and what descriptors and Tomcat's apps name. */
    private static final List<String> FALLBACKS = List.of(
            "META-INF/services/jakarta.el.",
            "META-INF/services/jakarta.websocket.",
            "jndi.properties",
            "org/apache/catalina/filters/",
            "org/apache/juli/",
            "org/apache/tomcat/util/",
            "dev/berth/feature/naming/java/javaURLContextFactory.",
            "org/eclipse/jetty/ee11/servlet/ResourceServlet.",
            "org/eclipse/jetty/ee11/websocket/jakarta/client/JakartaWebSocketClientContainerProvider.",
            "org/eclipse/jetty/ee11/websocket/jakarta/server/config/ContainerDefaultConfigurator.");

    /** Whether {@link #delegate} is asked before the app and lib/, and not after them. */
    final boolean delegateFirst;

    final String reason;

    DelegationRule(boolean delegateFirst, String reason) {
        this.delegateFirst = delegateFirst;
        this.reason = reason;
    }

    static DelegationRule of(String path) {
        if (JDK_FOLDERS.contains(folder(path))) {
            return JDK;
        }
        if (path.contains("..")) {
            return OWN;
        }
        return startsWithAny(path, APIS) ? API : startsWithAny(path, FALLBACKS) ? FALLBACK : OWN;
    }

    /** The platform loader also reaches what a Java agent has added to the bootstrap path. */
    ClassLoader delegate() {
        return this == API || this == FALLBACK ? BERTH : PLATFORM;
    }

    static String path(String className) {
        return className.replace('.', '/').concat(".class");
    }

    static String folder(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    private static boolean startsWithAny(String path, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (path.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private static Set<String> jdkFolders() {
        Set<String> folders = new HashSet<>();
        for (Module module : ModuleLayer.boot().modules()) {
            for (String name : module.getPackages()) {
                folders.add(name.replace('.', '/'));
            }
        }
        return folders;
    }
}
