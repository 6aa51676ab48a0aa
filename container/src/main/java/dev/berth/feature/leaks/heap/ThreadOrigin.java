package dev.berth.feature.leaks.heap;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What has started one of a retired app's threads, and so what can stop it. */
public record ThreadOrigin(LoaderScope scope, Thread thread) {
    /** Those that finish the work in hand come first. */
    private static final List<String> STOP_METHODS =
            List.of("close", "shutdown", "initiateClose", "initiateShutdown", "stop", "terminate");

    /** The field for the enclosing object, as Java, Kotlin and Scala name it, and a lambda's first capture. */
    private static final Pattern ENCLOSING = Pattern.compile("this\\$\\d+|\\$outer|\\$this|arg\\$1");

    private static final int SEARCH_LIMIT = 2000;

    public record StopMethod(Object target, Method method) {}

    /** An object that the app keeps in a field of its own. */
    public record Kept(String field, Object value) {
        public String advice() {
            return "Close the " + DisplayNames.of(value) + " in " + field + " in contextDestroyed.";
        }
    }

    /** Whether the thread's loop is a library's, which the app's authors cannot change. */
    public boolean runsLibraryLoop() {
        return outermostFrame().filter(name -> !scope.isOwnCode(name)).isPresent();
    }

    /** Those of the thread, its task, the Runnables that the task wraps, and their enclosing objects. The best one of each comes first. */
    public List<StopMethod> stopMethods() {
        List<List<StopMethod>> byPart =
                parts().stream().map(this::stopMethodsOf).toList();
        return Stream.concat(
                        byPart.stream().flatMap(methods -> methods.stream().limit(1)),
                        byPart.stream().flatMap(methods -> methods.stream().skip(1)))
                .toList();
    }

    /** The objects of the generation's libraries that the app's own code keeps in static fields, or one step from there. */
    public static List<Kept> keptBy(LoaderScope scope) {
        List<Kept> kept = new ArrayList<>();
        for (StaticField field : StaticField.allOf(scope.loader(), scope::isOwnCode)) {
            kept.add(new Kept(field.name(), field.value()));
            if (scope.isOwnCode(field.value().getClass().getName())) {
                NearbyObjects.heldBy(field.value()).forEach(held -> kept.add(new Kept(field.name(), held)));
            }
        }
        kept.removeIf(each -> !scope.owns(each.value().getClass()));
        return kept;
    }

    /** Whether the object leads to the thread, or is of the library whose loop the thread runs. */
    public boolean mayComeFrom(Object object) {
        return (runsLibraryLoop()
                        && outermostFrame()
                                .filter(name -> libraryOf(name)
                                        .equals(libraryOf(object.getClass().getName())))
                                .isPresent())
                || NearbyObjects.of(object, SEARCH_LIMIT, any -> true).stream()
                        .anyMatch(part -> HeapWalk.same(part, thread));
    }

    /** What the app can do about a library's thread. */
    public String adviceForLibrary() {
        Optional<Kept> kept = keptBy(scope).stream()
                .filter(each -> !scope.isOwnCode(each.value().getClass().getName()) && mayComeFrom(each.value()))
                .min(Comparator.comparing(each -> stopMethodsOf(each.value()).isEmpty()));
        if (kept.isPresent()) {
            return kept.get().advice();
        }
        String library = libraryOf(outermostFrame().orElse(""));
        return "Close the client, pool or other object of " + library
                + " that the app has made in contextDestroyed, or move that library into lib/.";
    }

    private Optional<String> outermostFrame() {
        return Stream.of(thread.getStackTrace())
                .filter(scope::isOwn)
                .map(StackTraceElement::getClassName)
                .reduce((inner, outer) -> outer);
    }

    /** The first two names of the package, or three where one maker has many libraries. */
    private static String libraryOf(String className) {
        String[] names = className.split("\\.", -1);
        int count = className.matches("(?:org\\.(?:apache|eclipse)|com\\.(?:google|github)|io\\.github|software)\\..*")
                ? 3
                : 2;
        return String.join(".", List.of(names).subList(0, Math.min(count, Math.max(1, names.length - 1))));
    }

    private List<Object> parts() {
        List<Object> parts = new ArrayList<>(List.of(thread));
        NearbyObjects.of(LiveThreads.task(thread), 8, Runnable.class::isInstance).stream()
                .filter(part -> part instanceof Runnable && !HeapWalk.same(part, thread))
                .forEach(parts::add);
        outermostFrame().ifPresent(task -> parts.addAll(instancesOf(task, parts)));
        for (int i = 0; i < parts.size(); i++) {
            Object part = parts.get(i);
            for (FieldSlot slot : FieldLayout.slots(part)) {
                Object outer = ENCLOSING.matcher(slot.name()).matches() ? Jdk.read(part, slot) : null;
                if (scope.owns(outer) && parts.stream().noneMatch(each -> HeapWalk.same(each, outer))) {
                    parts.add(outer);
                }
            }
        }
        return parts;
    }

    /** An executor's thread has its task only in a local variable. A library's singleton often keeps it too. */
    private List<Object> instancesOf(String className, List<Object> known) {
        if (known.stream().anyMatch(part -> part.getClass().getName().startsWith(className))) {
            return List.of();
        }
        String topLevel = className.replaceFirst("\\$.*", "");
        return StaticField.allOf(scope.loader(), topLevel::equals).stream()
                .flatMap(field -> NearbyObjects.of(field.value(), SEARCH_LIMIT, scope::owns).stream())
                .filter(part -> part.getClass().getName().equals(className))
                .toList();
    }

    /** Only methods that the generation declares, and so never Thread.stop. A library may keep one private or static. */
    private List<StopMethod> stopMethodsOf(Object target) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> type = target.getClass(); scope.owns(type); type = type.getSuperclass()) {
            try {
                Collections.addAll(methods, type.getDeclaredMethods());
            } catch (LinkageError aParameterTypeIsMissing) {
                // A superclass may still have one.
            }
        }
        return methods.stream()
                .filter(method -> STOP_METHODS.contains(method.getName()) && method.getParameterCount() == 0)
                .sorted(Comparator.comparing(method -> STOP_METHODS.indexOf(method.getName())))
                .filter(Method::trySetAccessible)
                .map(method -> new StopMethod(target, method))
                .toList();
    }
}
