package sample.greeter;

/** Version 1 of a library. */
public final class Greeter {
    private Greeter() {}

    public static String greet(String name) {
        return "Greeter 1 says: Good day, " + name + ".";
    }
}
