package dev.berth.feature.leaks.heap;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects along one way from a root to the first object that a retired loader owns. */
public record ReferencePath(List<Object> objects) {
    /** One reference. It has no slot where it is an array's element, leads to a class, or has changed since the walk. */
    public record Link(Object holder, @Nullable FieldSlot slot, Object held) {
        public boolean is(Class<?> declaring, String field) {
            return slot != null && slot.is(declaring, field);
        }

        public boolean isSoft() {
            return holder instanceof SoftReference && is(Reference.class, "referent");
        }

        /** The class whose code keeps this reference. */
        public Class<?> keeper() {
            return slot != null && slot.isStatic() ? (Class<?>) holder : holder.getClass();
        }

        /** Whether the field has a JDK type that the value fits. Object does not count, since it may hide any cast. */
        public boolean accepts(Object value) {
            for (Class<?> type = value.getClass(); slot != null && type != Object.class; type = type.getSuperclass()) {
                if (Jdk.defines(type) && slot.type().equals(type.getName())) {
                    return true;
                }
            }
            return slot != null
                    && Stream.of(value.getClass().getInterfaces())
                            .anyMatch(type -> Jdk.defines(type) && slot.type().equals(type.getName()));
        }

        /** Points the field elsewhere, unless it has changed since the walk. */
        public boolean redirect(@Nullable Object value) {
            return slot != null && Jdk.replace(holder, slot, held, value);
        }
    }

    public Object root() {
        return objects.get(0);
    }

    public Object end() {
        return objects.get(objects.size() - 1);
    }

    public List<Link> links() {
        return IntStream.range(1, objects.size())
                .mapToObj(i -> link(objects.get(i - 1), objects.get(i)))
                .toList();
    }

    /** The link nearest to the end that passes the test. */
    public Optional<Link> last(Predicate<Link> test) {
        return links().stream().filter(test).reduce((first, second) -> second);
    }

    /** Whether every reference is still as the walk saw it. */
    public boolean isIntact() {
        return links().stream()
                .allMatch(link -> link.slot() != null
                        || HeapWalk.same(link.holder().getClass(), link.held())
                        || (link.holder() instanceof Object[] array
                                && Stream.of(array).anyMatch(element -> HeapWalk.same(element, link.held()))));
    }

    public boolean isSoft() {
        return objects.stream().anyMatch(SoftReference.class::isInstance)
                && last(Link::isSoft).isPresent();
    }

    private static Link link(Object holder, Object held) {
        FieldSlot found = FieldLayout.slots(holder).stream()
                .filter(slot -> HeapWalk.same(Jdk.read(holder, slot), held))
                .findFirst()
                .orElse(null);
        return new Link(holder, found, held);
    }
}
