package dev.berth.core.loading;

import java.util.List;

/**
 * An API that is looked for in the constant pool of each class. Annotations alone would not show its use: Spring, for
 * one, registers WebSocket endpoints in code.
 */
public enum UsedApi {
    JAKARTA_SERVLET("jakarta/servlet/", "jakarta/websocket/"),
    JAVAX_SERVLET("javax/servlet/", "javax/websocket/"),
    WEBSOCKET("jakarta/websocket/", "jakarta.websocket.server."),
    /** Precompiled pages, Faces and validators use parts of the JSP engine before any page is requested. */
    JSP_RUNTIME("jakarta/servlet/jsp/JspFactory", "jakarta/el/", "org/apache/juli/"),
    WELD("org/jboss/weld/environment/servlet/");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> prefixes;

    UsedApi(String... prefixes) {
        this.prefixes = List.of(prefixes);
    }

    boolean isMentionedIn(String constantPool) {
        for (String prefix : prefixes) {
            if (constantPool.contains(prefix)) {
                return true;
            }
        }
        return false;
    }
}
