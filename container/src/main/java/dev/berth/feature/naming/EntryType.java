package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.function.Function;

/** The types that an environment entry may have. A refusal never shows the value, which may be a secret. */
final class EntryType {
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            String.class, text -> text,
            Boolean.class, EntryType::parseBoolean,
            Character.class, EntryType::parseCharacter,
            Byte.class, Byte::valueOf,
            Short.class, Short::valueOf,
            Integer.class, Integer::valueOf,
            Long.class, Long::valueOf,
            Float.class, Float::valueOf,
            Double.class, Double::valueOf);

    private EntryType() {}

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    static boolean isSimple(Class<?> type) {
        return PARSERS.containsKey(boxed(type)) || type.isEnum() || type == Class.class;
    }

    static Object parse(String name, String text, String type, ClassLoader loader) throws Refusal {
        try {
            return parse(
                    name, text, Class.forName(type.contains(".") ? type : "java.lang." + type, false, loader), loader);
        } catch (ClassNotFoundException e) {
            throw new Refusal(
                    "The entry " + name + " has the unknown type " + type + ".",
                    "Use a class such as java.lang.String or java.lang.Integer.");
        }
    }

    static Object parse(String name, String text, Class<?> type, ClassLoader loader) throws Refusal {
        try {
            if (type == Class.class) {
                return Class.forName(text, false, loader);
            }
            for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
                if (((Enum<?>) constant).name().equals(text)) {
                    return constant;
                }
            }
            return PARSERS.getOrDefault(boxed(type), EntryType::reject).apply(text);
        } catch (IllegalArgumentException | ClassNotFoundException e) {
            throw new Refusal("The value of the entry " + name + " is no " + type.getName() + ".", "Correct it.");
        }
    }

    private static Object parseBoolean(String text) {
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? Boolean.valueOf(text) : reject(text);
    }

    private static Object parseCharacter(String text) {
        return text.length() == 1 ? Character.valueOf(text.charAt(0)) : reject(text);
    }

    @SuppressWarnings({"DoNotCallSuggester", "UnusedVariable"})
    private static Object reject(String text) {
        throw new IllegalArgumentException();
    }
}
