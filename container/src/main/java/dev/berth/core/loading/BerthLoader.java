package dev.berth.core.loading;

import dev.berth.core.config.Log;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.loading.ClassSource.ClassFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** A loader that follows {@link DelegationRule}. It stays a URLClassLoader, since Jasper and frameworks read its URLs. */
public abstract sealed class BerthLoader extends URLClassLoader permits AppLoader, SharedLoader {
    public static final Setting<Boolean> LOG_CLASSES = Setting.flag("log-classes", false);

    static {
        registerAsParallelCapable();
    }

    volatile ClassPath own;
    private volatile List<Path> paths = List.of();
    private final boolean logsClasses;
    private final AtomicInteger classCount = new AtomicInteger();
    private final List<ClassFileTransformer> transformers = new CopyOnWriteArrayList<>();

    /** It has no URLs until {@link #setClassPath}. */
    BerthLoader(String name, ClassPath own, ClassLoader parent, Settings server) {
        super(name, new URL[0], parent);
        this.own = own;
        this.logsClasses = server.get(LOG_CLASSES);
    }

    /** Is called once. */
    final void setClassPath(List<Path> entries) {
        paths = List.copyOf(entries);
        entries.forEach(path -> addURL(ClassSource.url(path, own.locationOf(path))));
    }

    /** The loaders whose own files are searched, in order. */
    abstract List<BerthLoader> searchOrder();

    /** How many classes this loader has defined from its class path. */
    public int classCount() {
        return classCount.get();
    }

    public List<Path> classPath() {
        return paths;
    }

    /** Where an entry of the class path is read. Until a root is installed, that is its staged copy. */
    public Path locationOf(Path entry) {
        return own.locationOf(entry);
    }

    /** Is called for each class that this loader has defined from its class path. */
    void defined(Class<?> type) {}

    public boolean hasTransformer() {
        return !transformers.isEmpty();
    }

    /** The class of that name if this loader has defined it. Asking loads nothing. */
    public @Nullable Class<?> loadedClass(String name) {
        Class<?> type = findLoadedClass(name);
        return type != null && type.getClassLoader() == this ? type : null;
    }

    /** Spring's load-time weaving, which JPA providers use, finds this method by its name. */
    public void addTransformer(ClassFileTransformer transformer) {
        transformers.add(transformer);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> type = findLoadedClass(name);
        if (type != null) {
            return type;
        }
        DelegationRule rule = DelegationRule.of(DelegationRule.path(name));
        if (rule.delegateFirst) {
            try {
                return Class.forName(name, false, rule.delegate());
            } catch (ClassNotFoundException absent) {
                // JSTL, for one, shares the Servlet API's prefix and is the app's to bring.
            }
        }
        for (BerthLoader loader : searchOrder()) {
            type = loader.ownClass(name);
            if (type != null) {
                return type;
            }
        }
        return rule.delegate().loadClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> type = ownClass(name);
        if (type == null) {
            throw new ClassNotFoundException(name);
        }
        return type;
    }

    @Override
    public @Nullable URL getResource(String asked) {
        String name = withoutLeadingSlash(asked);
        DelegationRule rule = DelegationRule.of(name);
        URL url = rule.delegateFirst ? rule.delegate().getResource(name) : null;
        for (BerthLoader loader : searchOrder()) {
            url = url == null ? loader.findResource(name) : url;
        }
        return url == null && !rule.delegateFirst ? rule.delegate().getResource(name) : url;
    }

    @Override
    public Enumeration<URL> getResources(String asked) throws IOException {
        String name = withoutLeadingSlash(asked);
        List<URL> urls = new ArrayList<>();
        for (BerthLoader loader : searchOrder()) {
            urls.addAll(Collections.list(loader.findResources(name)));
        }
        DelegationRule rule = DelegationRule.of(name);
        urls.addAll(
                rule.delegateFirst ? 0 : urls.size(),
                Collections.list(rule.delegate().getResources(name)));
        return Collections.enumeration(urls);
    }

    /** Frameworks read thousands of class files as resources, and a {@code jar:} URL would open the jar for each. */
    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        if (name.endsWith(".class")
                && !name.contains("./")
                && !name.startsWith("/")
                && !DelegationRule.of(name).delegateFirst) {
            try {
                for (BerthLoader loader : searchOrder()) {
                    ClassFile file = loader.own.find(name);
                    if (file != null) {
                        return new ByteArrayInputStream(file.bytes().clone());
                    }
                }
            } catch (IOException unreadable) {
                return null;
            }
        }
        return super.getResourceAsStream(name);
    }

    @Override
    public void close() throws IOException {
        try (ClassPath closing = own) {
            super.close();
        }
    }

    @Override
    public String toString() {
        return getName();
    }

    /** Whether the JVM has resolved that name through this loader, whichever loader defined it. */
    boolean hasResolved(String name) {
        return findLoadedClass(name) != null;
    }

    /** Tomcat accepts one, and apps have come to rely on that. */
    private static String withoutLeadingSlash(String name) {
        return name.startsWith("/") ? name.replaceFirst("/+", "") : name;
    }

    private @Nullable Class<?> ownClass(String name) throws ClassNotFoundException {
        // The file is sought before the lock is taken: the JDK keeps a lock object for every name, found or not.
        try {
            Class<?> type = loadedClass(name);
            ClassFile file = type == null ? own.find(DelegationRule.path(name)) : null;
            if (file == null) {
                return type;
            }
            synchronized (getClassLoadingLock(name)) {
                type = findLoadedClass(name);
                return type == null ? define(name, file) : type;
            }
        } catch (IOException | IllegalClassFormatException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private Class<?> define(String name, ClassFile file) throws IllegalClassFormatException {
        ClassSource source = file.source();
        if (name.lastIndexOf('.') > 0) {
            definePackageOnce(name.substring(0, name.lastIndexOf('.')), source);
        }
        byte[] bytes = file.bytes();
        for (ClassFileTransformer transformer : transformers) {
            byte[] woven = transformer.transform(this, name.replace('.', '/'), null, null, bytes.clone());
            bytes = woven == null ? bytes : woven;
        }
        Class<?> type = defineClass(name, bytes, 0, bytes.length, new CodeSource(source.url, file.signers()));
        classCount.incrementAndGet();
        defined(type);
        if (logsClasses) {
            Log.info(getName() + " loaded " + name + " from " + source.path);
        }
        return type;
    }

    private void definePackageOnce(String name, ClassSource source) {
        Manifest manifest = source.index.manifest();
        Package known = getDefinedPackage(name);
        if (known == null) {
            try {
                definePackage(name, manifest == null ? new Manifest() : manifest, source.url);
            } catch (IllegalArgumentException definedMeanwhile) {
                definePackageOnce(name, source);
            }
        } else if (known.isSealed() ? !known.isSealed(source.url) : manifest != null && seals(manifest, name)) {
            throw new SecurityException(
                    "sealing violation: package " + name + " is sealed, and also in " + source.path);
        }
    }

    private static boolean seals(Manifest manifest, String packageName) {
        Attributes section =
                manifest.getAttributes(packageName.replace('.', '/').concat("/"));
        String sealed = section == null ? null : section.getValue(Attributes.Name.SEALED);
        return Boolean.parseBoolean(
                sealed == null ? manifest.getMainAttributes().getValue(Attributes.Name.SEALED) : sealed);
    }
}
