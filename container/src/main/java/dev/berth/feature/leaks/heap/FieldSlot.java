package dev.berth.feature.leaks.heap;

/** A field that holds a reference. Classes appear by name, so that a cached slot holds no loader. */
public record FieldSlot(String declaredBy, String name, String type, boolean isStatic, long offset) {
    public boolean is(Class<?> declaring, String field) {
        return name.equals(field) && declaredBy.equals(declaring.getName());
    }
}
