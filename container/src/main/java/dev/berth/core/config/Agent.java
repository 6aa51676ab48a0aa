package dev.berth.core.config;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The manifest's launcher agent. It runs before every command, so it only keeps what the JVM hands it. */
public final class Agent {
    private static volatile @Nullable Instrumentation instrumentation;

    private Agent() {}

    public static void agentmain(String arguments, Instrumentation given) {
        instrumentation = given;
    }

    public static Instrumentation instrumentation() {
        Instrumentation given = instrumentation;
        if (given == null) {
            throw new IllegalStateException("Berth must be started by java -jar berth.jar.");
        }
        return given;
    }

    /** Makes a member of the JDK accessible. Its package is opened to Berth alone, so apps gain no access. */
    public static <T extends AccessibleObject & Member> T opened(T member) {
        Class<?> type = member.getDeclaringClass();
        Module berth = Agent.class.getModule();
        if (!type.getModule().isOpen(type.getPackageName(), berth)) {
            Map<String, Set<Module>> opens = Map.of(type.getPackageName(), Set.of(berth));
            instrumentation().redefineModule(type.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        }
        member.setAccessible(true);
        return member;
    }
}
