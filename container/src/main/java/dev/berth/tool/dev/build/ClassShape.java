package dev.berth.tool.dev.build;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Tells whether a patch would do all that an edit of a class asks for. */
public final class ClassShape {
    /** Constructors hold the initial values of fields. The others are callbacks of the Servlet API, Spring and JAX-RS. */
    private static final Set<String> START_METHODS = Set.of(
            "<clinit>",
            "<init>",
            "init",
            "initialize",
            "contextInitialized",
            "onStartup",
            "configure",
            "afterPropertiesSet",
            "onApplicationEvent",
            "getClasses",
            "getSingletons",
            "getProperties");

    private static final Pattern START_ANNOTATION =
            Pattern.compile(".*/(PostConstruct|Bean|Configuration|Autowired|Inject|Resource|EventListener);");

    private static final Pattern START_SUPERTYPE =
            Pattern.compile(".*(Configurer|CommandLineRunner|ApplicationRunner|PostProcessor)");

    private ClassShape() {}

    /** Why the class needs a new generation, to follow its name. It is empty where only such code differs as runs again. */
    public static Optional<String> changeBeyondPatch(byte[] before, byte[] after) {
        try {
            if (!shapeOf(before, false).equals(shapeOf(after, false))) {
                return Optional.of("has changed in more than method bodies");
            }
            return shapeOf(before, true).equals(shapeOf(after, true))
                    ? Optional.empty()
                    : Optional.of("has changed in code that runs at the start");
        } catch (RuntimeException malformed) {
            return Optional.of("has changed");
        }
    }

    static void removeCode(MethodNode method) {
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.maxStack = 0;
        method.maxLocals = 0;
        removeDebugInformation(method);
    }

    /** Equal classes give equal bytes, whatever the order of their constant pools was. */
    static FileContent written(ClassNode type) {
        ClassWriter writer = new ClassWriter(0);
        type.accept(writer);
        return FileContent.of(writer.toByteArray());
    }

    private static FileContent shapeOf(byte[] bytes, boolean withStartCode) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, ClassReader.SKIP_FRAMES);
        Set<MethodNode> kept = withStartCode ? startCodeOf(type) : Set.of();
        type.methods.forEach(method -> {
            if (kept.contains(method)) {
                removeDebugInformation(method);
            } else {
                removeCode(method);
            }
        });
        // The list also has each nested class that a body merely uses.
        type.innerClasses.removeIf(inner -> !inner.name.equals(type.name));
        return written(type);
    }

    /** The methods that are known to run at a start, with those of the same class that they call. */
    private static Set<MethodNode> startCodeOf(ClassNode type) {
        boolean allRunsAtStart = hasStartAnnotation(type.visibleAnnotations)
                || Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
                        .anyMatch(START_SUPERTYPE.asMatchPredicate());
        Set<MethodNode> found = new HashSet<>();
        for (MethodNode method : type.methods) {
            if (allRunsAtStart
                    || START_METHODS.contains(method.name)
                    || hasStartAnnotation(method.visibleAnnotations)) {
                addWithCallees(type, method, found);
            }
        }
        return found;
    }

    private static void addWithCallees(ClassNode type, MethodNode caller, Set<MethodNode> found) {
        if (found.add(caller)) {
            Set<String> called = new HashSet<>();
            caller.instructions.forEach(instruction -> addCalled(instruction, called));
            type.methods.stream()
                    .filter(method -> called.contains(type.name + "." + method.name + method.desc))
                    .forEach(method -> addWithCallees(type, method, found));
        }
    }

    private static void addCalled(AbstractInsnNode instruction, Set<String> called) {
        if (instruction instanceof MethodInsnNode call) {
            called.add(call.owner + "." + call.name + call.desc);
        } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
            for (Object argument : lambda.bsmArgs) {
                if (argument instanceof Handle body) {
                    called.add(body.getOwner() + "." + body.getName() + body.getDesc());
                }
            }
        }
    }

    private static boolean hasStartAnnotation(@Nullable List<AnnotationNode> annotations) {
        return annotations != null
                && annotations.stream()
                        .anyMatch(each -> START_ANNOTATION.matcher(each.desc).matches());
    }

    private static void removeDebugInformation(MethodNode method) {
        Stream.of(method.instructions.toArray())
                .filter(LineNumberNode.class::isInstance)
                .forEach(method.instructions::remove);
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
    }
}
