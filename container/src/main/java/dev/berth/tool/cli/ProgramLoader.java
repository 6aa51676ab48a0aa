package dev.berth.tool.cli;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Loads classes from the JDK and the program's class path, and none of Berth's. */
final class ProgramLoader extends URLClassLoader {
    static final String APP = "program";

    static {
        registerAsParallelCapable();
    }

    private final AtomicInteger classes = new AtomicInteger();

    ProgramLoader(List<URL> classPath) {
        super(APP + "#1", classPath.toArray(URL[]::new), getPlatformClassLoader());
    }

    int classCount() {
        return classes.get();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> type = super.findClass(name);
        classes.incrementAndGet();
        return type;
    }
}
