package dev.berth.feature.leaks.heap;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects along one path from a GC root to the first object that a retired loader owns. */
public record ReferencePath(List<Object> objects) {
    /**
     * One reference on the path. The slot is null for an element of an array, for the reference from an object to its
     * class, and for a field that has changed since the walk.
     */
    public record Link(Object holder, @Nullable FieldSlot slot, Object held) {
        public boolean is(Class<?> declaring, String field) {
            return slot != null && slot.is(declaring, field);
        }

        public boolean isSoft() {
            return holder instanceof SoftReference && is(Reference.class, "referent");
        }

        /**
         * The class that this reference belongs to: the declaring class of a static field, or else the holder's class.
         */
        public Class<?> keeper() {
            return slot != null && slot.isStatic() ? (Class<?>) holder : holder.getClass();
        }

        /**
         * Whether the field's declared type is a JDK type that the value fits. A field of type Object does not count,
         * since the code that reads it may cast it to anything.
         */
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

        private boolean exists() {
            return slot != null
                    || HeapWalk.same(holder.getClass(), held)
                    || (holder instanceof Object[] array
                            && Stream.of(array).anyMatch(element -> HeapWalk.same(element, held)));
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
        return links().stream().allMatch(Link::exists);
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
