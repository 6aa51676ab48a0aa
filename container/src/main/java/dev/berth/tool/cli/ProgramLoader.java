package dev.berth.tool.cli;

import dev.berth.core.config.Agent;
import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads classes from the JDK and the program's class path. The only class of Berth that it exposes is {@link Program},
 * to which it redirects calls of System.exit and Runtime.exit.
 */
final class ProgramLoader extends URLClassLoader {
    static final String APP = "program";

    static {
        registerAsParallelCapable();
        Agent.instrumentation().addTransformer(new ClassFileTransformer() {
            @Override
            public byte @Nullable [] transform(
                    ClassLoader loader, String name, Class<?> earlier, ProtectionDomain domain, byte[] bytes) {
                return loader instanceof ProgramLoader program ? program.countAndRewrite(bytes) : null;
            }
        });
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
        return name.equals(Program.class.getName()) ? Program.class : super.findClass(name);
    }

    private byte[] countAndRewrite(byte[] bytes) {
        classes.incrementAndGet();
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        return new ExitCallRewriter(super.visitMethod(access, name, type, generic, thrown));
                    }
                },
                0);
        return writer.toByteArray();
    }

    private static final class ExitCallRewriter extends MethodVisitor {
        ExitCallRewriter(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            if (name.equals("exit") && (owner.equals("java/lang/System") || owner.equals("java/lang/Runtime"))) {
                String descriptor = opcode == Opcodes.INVOKESTATIC ? "(I)V" : "(Ljava/lang/Runtime;I)V";
                super.visitMethodInsn(
                        Opcodes.INVOKESTATIC, Type.getInternalName(Program.class), name, descriptor, false);
            } else {
                super.visitMethodInsn(opcode, owner, name, type, isInterface);
            }
        }
    }
}
