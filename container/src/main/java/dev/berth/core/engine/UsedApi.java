package dev.berth.core.engine;

import java.util.List;

/**
 * What costs time at start, and so is set up only for an app whose classes mention it. Annotations alone would not
 * show that: Spring, for one, registers WebSocket endpoints in code.
 */
enum UsedApi {
    WEBSOCKET("jakarta/websocket/", "jakarta.websocket.server."),
    /** Precompiled pages, Faces and validators use parts of the JSP engine before any page is requested. */
    JSP_RUNTIME("jakarta/servlet/jsp/JspFactory", "jakarta/el/", "org/apache/juli/"),
    WELD("org/jboss/weld/environment/servlet/");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> mentions;

    UsedApi(String... mentions) {
        this.mentions = List.of(mentions);
    }

    boolean isMentionedIn(String classFile) {
        for (String mention : mentions) {
            if (classFile.contains(mention)) {
                return true;
            }
        }
        return false;
    }
}
