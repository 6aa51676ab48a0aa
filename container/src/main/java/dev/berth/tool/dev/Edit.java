package dev.berth.tool.dev;

import dev.berth.core.watch.FileNames;
import dev.berth.tool.dev.build.ClassShape;
import dev.berth.tool.dev.build.FileContent;
import dev.berth.tool.dev.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What has changed in the app's files, sorted by the cheapest step that makes it show.
 *
 * @param pages what is read anew for each request
 * @param patches new method bodies, by the path of their class
 * @param reasons why that is not enough; empty where it is
 */
record Edit(Set<String> pages, Map<String, byte[]> patches, List<String> reasons) {
    private static final Pattern JSP = Pattern.compile("(?i).*\\.(jsp|tag)[xf]?");
    private static final Pattern TEMPLATE = Pattern.compile(
            "(?i)(WEB-INF/(classes/)?templates/.*|(WEB-INF/.*\\.html?)|.*\\.(xhtml|ftl[hx]?|vm|mustache|hbs|peb|jte))");
    private static final Pattern STATIC_FILE = Pattern.compile(
            "(?i)WEB-INF/classes/(static|public|resources|META-INF/resources)/.*|.*\\.(css|m?js|map|svg|png|jpe?g|gif|ico|webp|woff2?)");

    /** These keep the templates that they have parsed. */
    private static final Pattern CACHING_ENGINE =
            Pattern.compile("WEB-INF/lib/(velocity|handlebars|pebble|jte|jakarta\\.faces|javax\\.faces|myfaces).*");

    /** So do these, unless Spring Boot sets them up by the properties that {@link DevServer} has set. */
    private static final Pattern ENGINE_OF_SPRING_BOOT =
            Pattern.compile("WEB-INF/lib/(thymeleaf|freemarker|j?mustache).*");

    private static final Pattern SPRING_BOOT = Pattern.compile("WEB-INF/lib/spring-boot-autoconfigure.*");

    static Edit between(Map<String, FileContent> before, Map<String, FileContent> after) {
        Edit edit = new Edit(new TreeSet<>(), new TreeMap<>(), new ArrayList<>());
        for (String path : differences(before, after)) {
            FileContent old = before.get(path);
            FileContent now = after.get(path);
            if (path.endsWith(".class") && old != null && now != null) {
                ClassShape.changeBeyondPatch(old.bytes(), now.bytes())
                        .ifPresentOrElse(
                                reason -> edit.reasons.add(displayName(path) + " " + reason),
                                () -> edit.patches.put(path, now.bytes()));
            } else if (showsAtOnce(path, after.keySet())) {
                edit.pages.add(path);
            } else {
                edit.reasons.add(
                        displayName(path) + (old == null ? " is new" : now == null ? " is gone" : " has changed"));
            }
        }
        return edit;
    }

    /** The paths that are new, gone or changed, in order. */
    static Set<String> differences(Map<String, FileContent> before, Map<String, FileContent> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .filter(path -> !Objects.equals(before.get(path), after.get(path)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A class by its name, and any other file by its path in the project's own folder. */
    static String displayName(String path) {
        String name = path.replaceFirst("^(" + Project.CLASSES + "|.*" + Project.IN_JAR + ")", "");
        return name.endsWith(".class") ? name.replaceFirst("\\.class$", "").replace('/', '.') : name;
    }

    private static boolean showsAtOnce(String path, Set<String> all) {
        if (path.startsWith(Project.LIB) || path.endsWith(".class")) {
            return false;
        }
        if (TEMPLATE.matcher(path).matches()) {
            return !has(all, CACHING_ENGINE) && (has(all, SPRING_BOOT) || !has(all, ENGINE_OF_SPRING_BOOT));
        }
        return !FileNames.isPrivate(path)
                || JSP.matcher(path).matches()
                || STATIC_FILE.matcher(path).matches();
    }

    private static boolean has(Set<String> paths, Pattern jar) {
        return paths.stream().anyMatch(jar.asMatchPredicate());
    }
}
