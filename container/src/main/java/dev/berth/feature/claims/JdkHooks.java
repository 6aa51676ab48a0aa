package dev.berth.feature.claims;

import dev.berth.core.config.Agent;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.SimpleRemapper;

/**
 * Adds a call to each method in {@link JdkHook}. It redefines their classes once. A transformer would have to stay
 * registered, and would slow down the loading of every class.
 */
final class JdkHooks {
    private static final String BRIDGE = "java/lang/BerthHooks";
    private static final String CALL = "(Ljava/lang/Object;ILjava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
    private static final String CALL_BEFORE_END = "(Ljava/lang/Object;I)Ljava/lang/Object;";
    private static final List<JdkHook> HOOKS = List.of(JdkHook.values());

    private JdkHooks() {}

    /** @throws IllegalStateException where this JDK lacks one of the methods */
    static void install(Thread main, Function<JdkCall, @Nullable Object> listener)
            throws IOException, ReflectiveOperationException, UnmodifiableClassException {
        Map<String, JdkHook> byMethod = new HashMap<>();
        HOOKS.forEach(hook -> hook.methods.forEach(method -> byMethod.put(method, hook)));
        Set<String> missing = new TreeSet<>(byMethod.keySet());
        Set<String> classes = new TreeSet<>();
        missing.forEach(method -> classes.add(method.substring(0, method.indexOf('.'))));
        List<ClassDefinition> definitions = new ArrayList<>();
        for (String name : classes) {
            Class<?> type = Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader());
            ClassReader reader = read(type);
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            reader.accept(new AddCalls(writer, name, byMethod, missing), 0);
            definitions.add(new ClassDefinition(type, writer.toByteArray()));
        }
        if (!missing.isEmpty()) {
            throw new IllegalStateException("this JDK has no " + missing);
        }
        Class<?> bridge = defineBridge();
        Agent.instrumentation().redefineClasses(definitions.toArray(ClassDefinition[]::new));
        BiFunction<Integer, @Nullable Object[], @Nullable Object> adapter = (hook, parts) -> listener.apply(new JdkCall(
                HOOKS.get(hook), parts[0], parts[1], Arrays.asList((Object[]) Objects.requireNonNull(parts[2]))));
        bridge.getMethod("listen", BiFunction.class, Thread.class).invoke(null, adapter, main);
    }

    private static Class<?> defineBridge() throws IOException, IllegalAccessException {
        ClassWriter writer = new ClassWriter(0);
        var renaming = new SimpleRemapper(Opcodes.ASM9, Type.getInternalName(JdkBridge.class), BRIDGE);
        read(JdkBridge.class).accept(new ClassRemapper(writer, renaming), 0);
        Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(JdkHooks.class.getModule()));
        Agent.instrumentation().redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        return MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                .defineClass(writer.toByteArray());
    }

    private static ClassReader read(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            return new ClassReader(in);
        }
    }

    private static final class AddCalls extends ClassVisitor {
        private final String className;
        private final Map<String, JdkHook> byMethod;
        private final Set<String> missing;

        AddCalls(ClassWriter writer, String className, Map<String, JdkHook> byMethod, Set<String> missing) {
            super(Opcodes.ASM9, writer);
            this.className = className;
            this.byMethod = new HashMap<>(byMethod);
            this.byMethod.keySet().removeIf(method -> !method.startsWith(className + "."));
            this.missing = missing;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
            MethodVisitor code = super.visitMethod(access, name, descriptor, generic, thrown);
            String method = className + "." + name + descriptor;
            for (Map.Entry<String, JdkHook> each : byMethod.entrySet()) {
                if (method.startsWith(each.getKey()) && (access & Opcodes.ACC_BRIDGE) == 0) {
                    missing.remove(each.getKey());
                    return new AddCall(code, new GeneratorAdapter(code, access, name, descriptor), each.getValue());
                }
            }
            return code;
        }
    }

    /** The added code has no branch, so the method's stack map frames stay valid. */
    private static final class AddCall extends MethodVisitor {
        private final GeneratorAdapter emit;
        private final JdkHook hook;

        AddCall(MethodVisitor code, GeneratorAdapter emit, JdkHook hook) {
            super(Opcodes.ASM9, code);
            this.emit = emit;
            this.hook = hook;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (hook.reportsFirst()) {
                emit.loadArg(0);
                emit.valueOf(emit.getArgumentTypes()[0]);
                callBridge();
                emit.unbox(emit.getArgumentTypes()[0]);
                emit.storeArg(0);
            }
        }

        @Override
        public void visitInsn(int opcode) {
            boolean returns = opcode == Opcodes.RETURN || opcode == Opcodes.IRETURN || opcode == Opcodes.ARETURN;
            if (returns && !hook.reportsFirst()) {
                if (opcode == Opcodes.RETURN) {
                    emit.visitInsn(Opcodes.ACONST_NULL);
                } else {
                    emit.dup();
                    emit.valueOf(emit.getReturnType());
                }
                callBridge();
                emit.pop();
            }
            super.visitInsn(opcode);
        }

        /** The result is on the stack already. */
        private void callBridge() {
            emit.push(HOOKS.indexOf(hook));
            if (hook.endsJvm()) {
                emit.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "callBeforeEnd", CALL_BEFORE_END, false);
                return;
            }
            if (Modifier.isStatic(emit.getAccess())) {
                emit.visitInsn(Opcodes.ACONST_NULL);
            } else {
                emit.loadThis();
            }
            emit.push(emit.getArgumentTypes().length);
            emit.newArray(Type.getType(Object.class));
            for (int i = 0; i < emit.getArgumentTypes().length; i++) {
                emit.dup();
                emit.push(i);
                emit.loadArg(i);
                emit.valueOf(emit.getArgumentTypes()[i]);
                emit.visitInsn(Opcodes.AASTORE);
            }
            emit.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "call", CALL, false);
        }
    }
}
