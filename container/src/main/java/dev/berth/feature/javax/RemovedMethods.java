package dev.berth.feature.javax;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.SWAP;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** Replaces a converted class's calls of the methods that Servlet 6 removed with what their documentation named instead. */
final class RemovedMethods extends ClassVisitor {
    private static final String API = "jakarta/servlet/";
    private static final String STRING = "Ljava/lang/String;";
    private static final String ENUMERATION = "Ljava/util/Enumeration;";

    /** By the interface and the method. A wrapper counts as the interface that it implements. */
    private static final Map<String, String> RENAMED = Map.of(
            "HttpServletResponse.encodeUrl", "encodeURL",
            "HttpServletResponse.encodeRedirectUrl", "encodeRedirectURL",
            "HttpServletRequest.isRequestedSessionIdFromUrl", "isRequestedSessionIdFromURL",
            "HttpSession.getValue", "getAttribute",
            "HttpSession.putValue", "setAttribute",
            "HttpSession.removeValue", "removeAttribute",
            "JspException.getRootCause", "getCause");

    /** What a subclass of each wrapper has inherited, as names and descriptors. */
    private static final Map<String, List<String>> INHERITED = Map.of(
            API + "ServletRequestWrapper", List.of("getRealPath(" + STRING + ")" + STRING),
            API + "http/HttpServletRequestWrapper",
                    List.of("getRealPath(" + STRING + ")" + STRING, "isRequestedSessionIdFromUrl()Z"),
            API + "http/HttpServletResponseWrapper",
                    List.of(
                            "setStatus(I" + STRING + ")V",
                            "encodeUrl(" + STRING + ")" + STRING,
                            "encodeRedirectUrl(" + STRING + ")" + STRING));

    private final List<String> missing = new ArrayList<>();
    private String superclass = "";
    private boolean changed;

    private RemovedMethods(ClassWriter writer) {
        super(ASM9, writer);
    }

    static void replaceInJar(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry :
                    entries.filter(each -> each.toString().endsWith(".class")).toList()) {
                replaceInClass(entry);
            }
        }
    }

    static void replaceInClass(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        if (new String(bytes, StandardCharsets.ISO_8859_1).contains(API)) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            RemovedMethods visitor = new RemovedMethods(writer);
            new ClassReader(bytes).accept(visitor, 0);
            if (visitor.changed) {
                // The present time in a jar would make each conversion differ.
                FileTime time = Files.getLastModifiedTime(file);
                Files.setLastModifiedTime(Files.write(file, writer.toByteArray()), time);
            }
        }
    }

    @Override
    public void visit(
            int version,
            int access,
            String name,
            @Nullable String generic,
            @Nullable String parent,
            String[] interfaces) {
        superclass = Objects.toString(parent, "");
        missing.addAll(INHERITED.getOrDefault(superclass, List.of()));
        super.visit(version, access, name, generic, parent, interfaces);
    }

    /** A call through the app's own wrapper names that class, so the class gets the methods that it has lost. */
    @Override
    public void visitEnd() {
        for (String signature : List.copyOf(missing)) {
            Method method = new Method(
                    signature.substring(0, signature.indexOf('(')), signature.substring(signature.indexOf('(')));
            MethodVisitor calls = visitMethod(ACC_PUBLIC, method.getName(), method.getDescriptor(), null, null);
            GeneratorAdapter code = new GeneratorAdapter(ACC_PUBLIC, method, calls);
            code.loadThis();
            code.loadArgs();
            code.visitMethodInsn(INVOKESPECIAL, superclass, method.getName(), method.getDescriptor(), false);
            code.returnValue();
            code.endMethod();
        }
        super.visitEnd();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String generic, String @Nullable [] thrown) {
        missing.remove(name + descriptor);
        return new Calls(super.visitMethod(access, name, descriptor, generic, thrown));
    }

    /** No replacement has a branch, so the method's frames stay valid. */
    private final class Calls extends MethodVisitor {
        Calls(MethodVisitor code) {
            super(ASM9, code);
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            super.visitInvokeDynamicInsn(
                    name,
                    descriptor,
                    bootstrap,
                    Stream.of(arguments).map(this::renamed).toArray());
        }

        /** For a method reference, such as {@code response::encodeUrl}. */
        private Object renamed(Object argument) {
            if (argument instanceof Handle method && method.getOwner().startsWith(API)) {
                String name = RENAMED.get(keyOf(method.getOwner(), method.getName()));
                if (name != null) {
                    changed = true;
                    return new Handle(method.getTag(), method.getOwner(), name, method.getDesc(), method.isInterface());
                }
            }
            return argument;
        }

        private static String keyOf(String owner, String method) {
            return owner.substring(owner.lastIndexOf('/') + 1).replace("Wrapper", "") + "." + method;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            Call call = (newName, newDescriptor) ->
                    super.visitMethodInsn(opcode, owner, newName, newDescriptor, isInterface);
            if (owner.startsWith(API) && replace(keyOf(owner, name), descriptor, call)) {
                changed = true;
            } else {
                call.emit(name, descriptor);
            }
        }

        private boolean replace(String method, String descriptor, Call call) {
            String renamed = RENAMED.get(method);
            if (renamed != null) {
                call.emit(renamed, descriptor);
                return true;
            }
            switch (method + descriptor.substring(0, descriptor.indexOf(')') + 1)) {
                case "HttpServletResponse.setStatus(I" + STRING + ")" -> {
                    emitOnStack(POP);
                    call.emit("setStatus", "(I)V");
                }
                case "ServletRequest.getRealPath(" + STRING + ")", "HttpServletRequest.getRealPath(" + STRING + ")" -> {
                    emitOnStack(SWAP);
                    call.emit("getServletContext", "()L" + API + "ServletContext;");
                    emitOnStack(SWAP);
                    super.visitMethodInsn(INVOKEINTERFACE, API + "ServletContext", "getRealPath", descriptor, true);
                }
                case "HttpSession.getValueNames()" -> {
                    call.emit("getAttributeNames", "()" + ENUMERATION);
                    enumerationToStrings();
                }
                case "HttpSession.getSessionContext()" -> emitOnStack(POP, ACONST_NULL);
                case "ServletContext.getServlet(" + STRING + ")" -> emitOnStack(POP2, ACONST_NULL);
                case "ServletContext.getServlets()", "ServletContext.getServletNames()" -> {
                    emitOnStack(POP);
                    super.visitMethodInsn(INVOKESTATIC, "java/util/Collections", "emptyEnumeration", descriptor, false);
                }
                case "ServletContext.log(Ljava/lang/Exception;" + STRING + ")" -> {
                    emitOnStack(SWAP);
                    call.emit("log", "(" + STRING + "Ljava/lang/Throwable;)V");
                }
                case "UnavailableException.<init>(L" + API + "Servlet;" + STRING + ")" -> {
                    emitOnStack(SWAP, POP);
                    call.emit("<init>", "(" + STRING + ")V");
                }
                case "UnavailableException.<init>(IL" + API + "Servlet;" + STRING + ")" -> {
                    emitOnStack(SWAP, POP, SWAP);
                    call.emit("<init>", "(" + STRING + "I)V");
                }
                default -> {
                    return false;
                }
            }
            return true;
        }

        private void enumerationToStrings() {
            super.visitMethodInsn(
                    INVOKESTATIC, "java/util/Collections", "list", "(" + ENUMERATION + ")Ljava/util/ArrayList;", false);
            emitOnStack(ICONST_0);
            super.visitTypeInsn(ANEWARRAY, "java/lang/String");
            super.visitMethodInsn(
                    INVOKEVIRTUAL, "java/util/ArrayList", "toArray", "([Ljava/lang/Object;)[Ljava/lang/Object;", false);
            super.visitTypeInsn(CHECKCAST, "[" + STRING);
        }

        private void emitOnStack(int... opcodes) {
            for (int opcode : opcodes) {
                super.visitInsn(opcode);
            }
        }
    }

    /** Calls another method of the same receiver. */
    private interface Call {
        void emit(String name, String descriptor);
    }
}
