package dev.berth.feature.leaks;

/**
 * One way to hold a loader, as the class app.NAME.
 *
 * @param holder a part of the chain that shows while the cure is off
 */
record Leak(String name, String cure, String holder, String start, String members) {
    Leak(String name, String cure, String holder, String start) {
        this(name, cure, holder, start, "");
    }

    String source() {
        return ForkedJvm.source(name, start, members);
    }

    String loader() {
        return name + "#1";
    }

    @Override
    public String toString() {
        return cure + ": " + name;
    }
}
