package dev.berth.feature.tomcat;

import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.xml.XmlParser.Attribute;
import org.eclipse.jetty.xml.XmlParser.Node;

/**
 * The items in other containers' descriptors that are known not to restrict access, and so are safe to ignore. An
 * unknown element is assumed to restrict it.
 */
final class HarmlessItems {
    private static final Pattern TOMCAT = anyOf(
            "Parameter|Environment|Resource|ResourceLink|ResourceEnvRef|Ejb|LocalEjb|ServiceRef|Transaction",
            "Manager|CookieProcessor|Loader|Resources|JarScanner|WatchedResource|Logger",
            "org\\.apache\\.catalina\\.valves\\.(\\w*AccessLog|\\w*ErrorReport|StuckThreadDetection|Persistent"
                    + "|CrawlerSessionManager|LoadBalancerDraining)Valve",
            "org\\.apache\\.catalina\\.core\\.(JreMemory|ThreadLocal)LeakPreventionListener");

    private static final Pattern JETTY = anyOf(
            "(set|get)?(contextPath|defaultContextPath|displayName|war|extractWAR|copyWebDir|copyWebInf|tempDirectory"
                    + "|persistTempDirectory|tempDirectoryPersistent|throwUnavailableOnStartupException|logUrlOnStart"
                    + "|allowNullPathIn(fo|Context)|configurationDiscovered|parentLoaderPriority|extraClasspath"
                    + "|maxForm(Keys|ContentSize)|initParameter|initParams|attribute|mimeTypes|welcomeFiles"
                    + "|sessionHandler|gzipHandler|(add|prepend)?(server|system|hidden|protected)Class\\w*)",
            "org\\.(eclipse|mortbay)\\.jetty\\.(ee\\d+\\.)?plus\\.(jndi|naming)\\.\\w+");

    /** Those of JBoss, GlassFish, WebLogic, WebSphere and Resin, and of Tomcat's overlay of web.xml. */
    private static final Pattern OTHERS = anyOf(
            "description|display-name|context-root|context-param|mime-mapping|welcome-file-list|distributable",
            "(resource|resource-env|ejb|ejb-local|service|message-destination|library)-ref|env-entry",
            "(resource|resource-env|ejb-reference)-description|(resource|resource-env)-descriptor",
            "class-loader|class-loading|container-descriptor|deployment|sub-deployment|module",
            "jboss-deployment-(structure|dependencies)|weld",
            "ear-subdeployments-isolated|session-config|session-descriptor|replication-config|max-active-sessions",
            "jsp-config|jsp-descriptor|jsp-attribute|reload-interval|fast-swap|logging|weblogic-version",
            "default-encoding|parameter-encoding|locale-charset-info|charset-params|enable-directory-browsing",
            "enable-reloading|enable-websockets|keep-state|version-identifier");

    /** Tomcat ignores unknown attributes of Context, so this lists the few that can restrict access instead. */
    private static final Pattern RESTRICTING_ATTRIBUTES =
            anyOf("altDDName|defaultWebXml|defaultContextXml|className|wrapperClass|denyUncoveredHttpMethods");

    private static final Set<String> RESTRICTING_TAGS = Set.of("Valve", "Realm");
    private static final Pattern RESTRICTING_CALLS = anyOf(".*(handler|filter|constraint)");

    private HarmlessItems() {}

    static boolean isContextAttribute(Attribute attribute) {
        return !RESTRICTING_ATTRIBUTES.matcher(attribute.getName()).matches()
                || attribute.getValue().equals("false");
    }

    static boolean isElement(String file, Node element) {
        Pattern known = file.endsWith("/context.xml") ? TOMCAT : file.contains("jetty") ? JETTY : OTHERS;
        return known.matcher(Elements.labelOf(element)).matches()
                && Elements.descendantsOf(element).noneMatch(HarmlessItems::mayRestrict);
    }

    /** A harmless element may contain one that is not, such as an {@code insertHandler} in Jetty's session handler. */
    private static boolean mayRestrict(Node nested) {
        String label = Elements.labelOf(nested);
        return RESTRICTING_TAGS.contains(nested.getTag())
                || (Elements.isJettyCall(nested)
                        && RESTRICTING_CALLS.matcher(label).matches());
    }

    private static Pattern anyOf(String... alternatives) {
        return Pattern.compile(String.join("|", alternatives), Pattern.CASE_INSENSITIVE);
    }
}
