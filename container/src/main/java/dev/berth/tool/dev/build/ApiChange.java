package dev.berth.tool.dev.build;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The classes whose API has changed. Where only some members have, a source that names none of those is not affected. */
final class ApiChange {
    /** A source uses these without naming them. */
    private static final Set<String> IMPLICIT = Set.of("<init>", "iterator", "close");

    /** A lambda, a switch or a pattern depends on all members of such a type. */
    private static final int WHOLE_KINDS = Opcodes.ACC_INTERFACE | Opcodes.ACC_ENUM | Opcodes.ACC_RECORD;

    /** Internal names, such as {@code com/acme/Cart$Item}. */
    final Set<String> types = new HashSet<>();

    private final Set<String> simpleNames = new HashSet<>();
    private final Set<String> members = new HashSet<>();
    private boolean isBeyondMembers;

    /** Adds what differs between two versions of a source. */
    ApiChange add(CompiledSource before, CompiledSource after) {
        Map<String, FileContent> earlier = before.apis();
        Map<String, FileContent> now = after.apis();
        boolean hasSameAnnotations = before.annotations().equals(after.annotations());
        Stream.concat(earlier.keySet().stream(), now.keySet().stream())
                .distinct()
                .forEach(type -> {
                    if (!hasSameAnnotations || !Objects.equals(earlier.get(type), now.get(type))) {
                        addType(type);
                        compare(earlier.get(type), now.get(type));
                    }
                });
        return this;
    }

    /** Adds the classes of the source that inherit the change, and tells whether there were new ones. */
    boolean addSubtypes(CompiledSource source) {
        boolean hasAdded = false;
        for (ClassFacts each : source.classes()) {
            if (each.api() != null && inherits(each)) {
                hasAdded |= addType(each.name());
            }
        }
        return hasAdded;
    }

    boolean affects(CompiledSource source) {
        return isUsedBy(source)
                && (isBeyondMembers
                        || !Collections.disjoint(source.words(), members)
                        || source.classes().stream().anyMatch(this::inherits));
    }

    boolean isUsedBy(CompiledSource source) {
        return !Collections.disjoint(source.words(), simpleNames)
                || source.classes().stream().anyMatch(each -> !Collections.disjoint(types, each.usedTypes()));
    }

    private boolean inherits(ClassFacts type) {
        return !Collections.disjoint(types, type.supertypes());
    }

    private boolean addType(String type) {
        simpleNames.add(type.substring(Math.max(type.lastIndexOf('/'), type.lastIndexOf('$')) + 1));
        return types.add(type);
    }

    private void compare(@Nullable FileContent before, @Nullable FileContent after) {
        if (isBeyondMembers
                || before == null
                || after == null
                || (read(after).access & WHOLE_KINDS) != 0
                || !only(IMPLICIT, before).equals(only(IMPLICIT, after))) {
            isBeyondMembers = true;
            return;
        }
        Stream.of(read(before), read(after))
                .flatMap(type -> Stream.concat(
                        type.methods.stream().map(method -> method.name),
                        type.fields.stream().map(field -> field.name)))
                .distinct()
                .filter(name -> !only(Set.of(name), before).equals(only(Set.of(name), after)))
                // A source's words end at a dollar sign.
                .forEach(name -> members.addAll(List.of(name.split("\\$", -1))));
    }

    /** The class with no members but those of these names. */
    private static FileContent only(Set<String> names, FileContent api) {
        ClassNode type = read(api);
        type.methods.removeIf(method -> !names.contains(method.name));
        type.fields.removeIf(field -> !names.contains(field.name));
        return ClassShape.written(type);
    }

    private static ClassNode read(FileContent api) {
        ClassNode type = new ClassNode();
        new ClassReader(api.bytes()).accept(type, 0);
        return type;
    }
}
