package dev.berth.core.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.EnumMap;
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
public final class ClassScan {
    private final Set<String> classes = new HashSet<>();
    private final Map<String, List<String>> bySupertype = new HashMap<>();
    private final Map<String, List<String>> byAnnotation = new HashMap<>();
    private final Map<UsedApi, Set<String>> byApi = new EnumMap<>(UsedApi.class);

    /**
     * Adds a class file, unless it lies at a path where no loader would look for it. It overwrites the version in the
     * array, since ASM refuses versions that it does not know, and a class for a newer Java must still be found.
     *
     * @return false for bytes that are no whole class file
     */
    public boolean add(String path, byte[] bytes) {
        try {
            bytes[6] = 0;
            bytes[7] = Opcodes.V17;
            ClassReader reader = new ClassReader(bytes);
            if (path.equals(reader.getClassName().concat(".class"))) {
                read(reader, new String(bytes, 0, reader.header, ISO_8859_1));
            }
            return true;
        } catch (RuntimeException malformed) {
            return false;
        }
    }

    public boolean contains(String className) {
        return classes.contains(className);
    }

    /** The classes that extend or implement each type directly. Object is left out. */
    public Map<String, List<String>> bySupertype() {
        return bySupertype;
    }

    /** The classes that have each annotation, on the class itself, a method or a field. */
    public Map<String, List<String>> byAnnotation() {
        return byAnnotation;
    }

    public Set<String> classesUsing(UsedApi api) {
        return byApi.getOrDefault(api, Set.of());
    }

    /** An estimate of the heap that this takes. */
    public long bytes() {
        return 200L * (classes.size() + bySupertype.size() + byAnnotation.size());
    }

    private void read(ClassReader reader, String constantPool) {
        String name = reader.getClassName().replace('/', '.');
        classes.add(name);
        for (UsedApi api : UsedApi.values()) {
            if (api.isMentionedIn(constantPool)) {
                byApi.computeIfAbsent(api, first -> new HashSet<>()).add(name);
            }
        }
        if (reader.getSuperName() != null && !reader.getSuperName().equals("java/lang/Object")) {
            addTo(bySupertype, reader.getSuperName(), name);
        }
        for (String implemented : reader.getInterfaces()) {
            addTo(bySupertype, implemented, name);
        }
        reader.accept(new Annotations(name), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    private static void addTo(Map<String, List<String>> index, String internalName, String className) {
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
                addTo(byAnnotation, descriptor.substring(1, descriptor.length() - 1), className);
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
