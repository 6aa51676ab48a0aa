package dev.berth.core.loading;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an app gets a class or resource from, and why. Asking loads nothing.
 *
 * @param winner null where the app cannot see it at all
 * @param rule a whole sentence
 * @param loaded whether the class is loaded yet (for one of the JDK or Berth: used by this app yet); false for a resource
 */
public record Origin(
        String name, boolean isClass, @Nullable Copy winner, String rule, List<Copy> shadowed, boolean loaded) {

    /** One place that has it: a loader's name, and a jar, folder or JDK module. */
    public record Copy(String loader, String source) {}

    /** Takes a resource's path, or a class as code and errors spell it: {@code a.b.C.Inner}, {@code a/b/C}, {@code a.b.C.class}. */
    public static Origin of(AppLoader app, String classOrResource) {
        String name = classOrResource.replaceFirst("^/+", "");
        String spelledAsClass = name.replaceFirst("\\.class$", "")
                .replaceFirst("^\\[*L(.*);$", "$1")
                .replace('/', '.');
        try {
            Origin resource = at(app, name);
            if (resource.winner() != null && name.contains("/")) {
                return resource;
            }
            for (String type = spelledAsClass; ; type = nested(type)) {
                Origin origin = at(app, DelegationRule.path(type));
                if (origin.winner() != null) {
                    return origin;
                }
                if (!type.contains(".")) {
                    break;
                }
            }
            boolean meansClass = resource.winner() == null
                    && !name.matches("(META|WEB)-INF/.*")
                    && (name.endsWith(".class") || spelledAsClass.matches("([\\w$]+\\.)*\\p{Lu}[\\w$]*"));
            return meansClass ? at(app, DelegationRule.path(spelledAsClass)) : resource;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String nested(String name) {
        int dot = name.lastIndexOf('.');
        return name.substring(0, dot) + "$" + name.substring(dot + 1);
    }

    private static Origin at(AppLoader app, String path) throws IOException {
        boolean isClass = path.endsWith(".class");
        String name = isClass ? path.substring(0, path.length() - 6).replace('/', '.') : path;
        DelegationRule rule = DelegationRule.of(path);
        List<Copy> copies = new ArrayList<>();
        boolean loaded = isClass && app.hasResolved(name);
        for (BerthLoader loader : app.searchOrder()) {
            List<URL> urls = Collections.list(loader.findResources(path));
            loaded |= isClass && copies.isEmpty() && !urls.isEmpty() && loader.loadedClass(name) != null;
            urls.forEach(url -> copies.add(new Copy(loader.getName(), source(url, path))));
        }
        URL delegate = rule.delegate().getResource(path);
        boolean fromDelegate = delegate != null && (rule.delegateFirst || copies.isEmpty());
        if (delegate != null) {
            copies.add(fromDelegate ? 0 : copies.size(), new Copy(delegateName(delegate), source(delegate, path)));
        }
        if (copies.isEmpty()) {
            boolean hidden = Origin.class.getClassLoader().getResource(path) != null;
            String why = hidden ? DelegationRule.OWN.reason : "Neither the app, lib/, Berth's APIs nor the JDK has it.";
            return new Origin(name, isClass, null, why, List.of(), loaded);
        }
        String why = fromDelegate ? (rule == DelegationRule.OWN ? DelegationRule.JDK : rule).reason : order(app);
        return new Origin(name, isClass, copies.get(0), why, List.copyOf(copies.subList(1, copies.size())), loaded);
    }

    private static String order(AppLoader app) {
        return app.searchOrder().get(0) == app
                ? "An app looks in its own files first (WEB-INF/classes, then its jars in name order), then in lib/."
                : "This app is set to parent-first, so it looks in lib/ before its own files.";
    }

    private static String delegateName(URL url) {
        if (!url.getProtocol().equals("jrt")) {
            return "application";
        }
        ClassLoader loader = ModuleLayer.boot().findLoader(url.getPath().split("/", -1)[1]);
        return loader == null
                ? "bootstrap"
                : loader == ClassLoader.getPlatformClassLoader() ? "platform" : "application";
    }

    private static String source(URL url, String path) {
        String text = url.toString();
        if (url.getProtocol().equals("jrt")) {
            return "jrt:/" + url.getPath().split("/", -1)[1];
        }
        if (url.getProtocol().equals("jar")) {
            return shown(URI.create(text.substring(4, text.indexOf("!/"))).getPath());
        }
        String file = URI.create(text).getPath();
        return shown(file.endsWith("/" + path) ? file.substring(0, file.length() - path.length() - 1) : file);
    }

    /** A source as its user knows it, and not where Berth's private copy lies. */
    static String shown(String file) {
        int webInf = file.lastIndexOf("/WEB-INF/");
        return webInf >= 0 ? file.substring(webInf + 1) : file.substring(file.lastIndexOf('/') + 1);
    }
}
