package dev.berth.tool.dev.build;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * What one class file means for the compiling of other sources.
 *
 * @param api the class without its code and private methods; null for a local class, which no other source can name
 */
record ClassFacts(
        String name,
        List<String> supertypes,
        Set<String> usedTypes,
        @Nullable FileContent api) {

    static ClassFacts of(byte[] bytes) {
        Set<String> usedTypes = new HashSet<>();
        Remapper recorder = new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String type) {
                usedTypes.add(type);
                return type;
            }
        };
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(new ClassRemapper(type, recorder), ClassReader.SKIP_FRAMES);
        List<String> supertypes = new ArrayList<>(type.interfaces);
        supertypes.add(type.superName);
        return new ClassFacts(type.name, supertypes, usedTypes, type.outerClass == null ? apiOf(type) : null);
    }

    private static FileContent apiOf(ClassNode type) {
        type.methods.removeIf(method -> (method.access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC)) != 0);
        type.methods.forEach(ClassShape::removeCode);
        type.fields.removeIf(field -> (field.access & Opcodes.ACC_SYNTHETIC) != 0);
        type.innerClasses.removeIf(inner -> !inner.name.equals(type.name) && !type.name.equals(inner.outerName));
        type.nestMembers = null;
        return ClassShape.written(type);
    }
}
