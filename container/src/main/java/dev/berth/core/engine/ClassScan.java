package dev.berth.core.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What the class files of one jar or folder say, read without loading any. All names have dots. */
final class ClassScan {
    final Set<String> classes = new HashSet<>();
    final Map<String, List<String>> bySupertype = new HashMap<>();
    /** An annotation counts on the class, on a method and on a field. */
    final Map<String, List<String>> byAnnotation = new HashMap<>();

    final Set<UsedApi> features = EnumSet.noneOf(UsedApi.class);

    /** Passes over what no loader could load from this path: it fails later if it is ever used. */
    void add(String path, byte[] bytes) {
        try {
            // ASM refuses versions that it does not know, but a class for a newer Java must be named if it is needed.
            bytes[6] = 0;
            bytes[7] = Opcodes.V17;
            ClassReader reader = new ClassReader(bytes);
            if (path.equals(reader.getClassName().concat(".class"))) {
                read(reader);
                noteFeatures(new String(bytes, 0, reader.header, ISO_8859_1));
            }
        } catch (RuntimeException noClass) {
            // See above.
        }
    }

    long bytes() {
        return 200L * (classes.size() + bySupertype.size() + byAnnotation.size());
    }

    private void noteFeatures(String constants) {
        for (UsedApi feature : UsedApi.values()) {
            if (!features.contains(feature) && feature.isMentionedIn(constants)) {
                features.add(feature);
            }
        }
    }

    private void read(ClassReader reader) {
        String name = reader.getClassName().replace('/', '.');
        classes.add(name);
        if (reader.getSuperName() != null && !reader.getSuperName().equals("java/lang/Object")) {
            note(bySupertype, reader.getSuperName(), name);
        }
        for (String implemented : reader.getInterfaces()) {
            note(bySupertype, implemented, name);
        }
        reader.accept(new Annotations(name), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    private static void note(Map<String, List<String>> index, String internalName, String className) {
        List<String> names = index.computeIfAbsent(internalName.replace('/', '.'), first -> new ArrayList<>(2));
        if (names.isEmpty() || !names.get(names.size() - 1).equals(className)) {
            names.add(className);
        }
    }

    private final class Annotations extends ClassVisitor {
        private final String className;

        Annotations(String className) {
            super(Opcodes.ASM9);
            this.className = className;
        }

        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
            if (visible) {
                note(byAnnotation, descriptor.substring(1, descriptor.length() - 1), className);
            }
            return null;
        }

        @Override
        public FieldVisitor visitField(int access, String name, String type, String signature, Object value) {
            return new FieldVisitor(api) {
                @Override
                public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
                    return Annotations.this.visitAnnotation(descriptor, visible);
                }
            };
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            return new MethodVisitor(api) {
                @Override
                public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
                    return Annotations.this.visitAnnotation(descriptor, visible);
                }
            };
        }
    }
}
