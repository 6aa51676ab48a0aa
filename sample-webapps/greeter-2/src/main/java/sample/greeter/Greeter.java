package sample.greeter;

/** Version 2 of a library. It has the class name of version 1 and another API, so no class path could hold both. */
public record Greeter(String salutation) {
    public String greet(String name) {
        return "Greeter 2 says: " + salutation + ", " + name + "!";
    }
}
