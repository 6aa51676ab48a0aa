package dev.berth.tool.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import dev.berth.core.config.Agent;
import dev.berth.core.config.AppName;
import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.loading.ClassVersion;
import dev.berth.tool.admin.Reports.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.tomcat.jakartaee.ClassConverter;
import org.apache.tomcat.jakartaee.EESpecProfiles;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** New method bodies for classes of a serving generation. The JVM applies all of them or none. */
public final class Patch {
    private static final String REDEPLOY_ADVICE = "Nothing was patched. Deploy a new version instead.";

    private final String app;
    private final Map<String, byte[]> classes = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private String generation = "";

    /** @param files the bytes of each class, by the name of its file */
    public Patch(String app, Map<String, byte[]> files) throws Refusal {
        this.app = app;
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            add(file.getKey(), file.getValue());
        }
    }

    static Patch ofJson(String app, byte[] json) throws Refusal {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try {
            JsonParser.parseString(new String(json, UTF_8))
                    .getAsJsonObject()
                    .asMap()
                    .forEach((name, content) ->
                            files.put(name, Base64.getDecoder().decode(content.getAsString())));
        } catch (RuntimeException malformed) {
            throw new Rejection(400, "The body must be a JSON object of class files in Base64.", "");
        }
        if (files.isEmpty()) {
            throw new Rejection(400, "The patch has no class.", "");
        }
        return new Patch(app, files);
    }

    /** Returns the names of the patched classes. */
    public List<String> applyTo(AppLoader loader) throws Refusal {
        generation = loader.getName();
        try {
            List<ClassDefinition> definitions = new ArrayList<>();
            for (Map.Entry<String, byte[]> each : classes.entrySet()) {
                definitions.add(definition(loader, each.getKey(), each.getValue()));
            }
            Agent.instrumentation().redefineClasses(definitions.toArray(ClassDefinition[]::new));
        } catch (UnsupportedOperationException e) {
            throw new Refusal(
                    cannotPatchMessage(e.getMessage()),
                    "Only method bodies can change, and a lambda is a method. " + REDEPLOY_ADVICE);
        } catch (ClassNotFoundException e) {
            throw new Refusal(
                    generation + " has no class " + e.getMessage() + ", and a patch cannot add one.", REDEPLOY_ADVICE);
        } catch (UnmodifiableClassException
                | IllegalClassFormatException
                | IOException
                | LinkageError
                | InternalError e) {
            throw new Refusal(cannotPatchMessage(e.toString()), REDEPLOY_ADVICE);
        }
        return List.copyOf(classes.keySet());
    }

    Outcome outcome() {
        int number = Integer.parseInt(generation.substring(generation.lastIndexOf('#') + 1));
        String message = generation + " patched: " + String.join(", ", classes.keySet());
        notes.add("The next generation starts from the drop again.");
        return new Outcome(app, AppName.path(app), number, message, notes);
    }

    private void add(String file, byte[] bytes) throws Refusal {
        String name;
        try {
            ClassReader reader = new ClassReader(bytes);
            reader.accept(new ClassWriter(0), 0);
            name = reader.getClassName().replace('/', '.');
        } catch (RuntimeException e) {
            throw new Refusal(file + " is no class file that Berth can read.", "Nothing was patched.");
        }
        ClassVersion version = ClassVersion.of(bytes);
        if (version.isTooNew()) {
            Problem problem = version.tooNew(name, "");
            throw new Refusal(problem.what(), "Nothing was patched. " + problem.action());
        }
        if (classes.put(name, bytes) != null) {
            throw new Refusal(name + " is in the patch twice.", "Nothing was patched.");
        }
    }

    private ClassDefinition definition(AppLoader loader, String name, byte[] given)
            throws Refusal, ClassNotFoundException, IOException, IllegalClassFormatException {
        // A class that has not been used yet is loaded now, or its first use would read the old bytes.
        Class<?> type = Class.forName(name, false, loader);
        try (InputStream file = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (type.getClassLoader() != loader || file == null) {
                throw new Refusal(name + " is not one of the app's own classes.", "Nothing was patched.");
            }
            byte[] deployed = file.readAllBytes();
            // The classes of a javax app were converted to jakarta when it was deployed, so its patch must be converted
            // too. If converting the deployed class would change it, the app was not converted, and the patch is used
            // as it is.
            byte[] bytes =
                    Arrays.equals(deployed, toJakarta(loader, name, deployed)) ? toJakarta(loader, name, given) : given;
            if (!Arrays.equals(staticInitializer(deployed), staticInitializer(bytes))) {
                notes.add(
                        "The static initializer of " + name + " has changed, but one that has run does not run again.");
            }
            return new ClassDefinition(type, bytes);
        }
    }

    private String cannotPatchMessage(@Nullable String reason) {
        return "The JVM cannot patch " + String.join(", ", classes.keySet()) + ": " + reason + ".";
    }

    private static byte[] toJakarta(AppLoader loader, String name, byte[] bytes) throws IllegalClassFormatException {
        return new ClassConverter(EESpecProfiles.TOMCAT).transform(loader, name, null, null, bytes);
    }

    /** Returns a class file that holds only the static initializer, so that two initializers can be compared. */
    private static byte[] staticInitializer(byte[] bytes) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        ClassWriter writer = new ClassWriter(0);
        type.methods.stream().filter(method -> method.name.equals("<clinit>")).forEach(method -> method.accept(writer));
        return writer.toByteArray();
    }
}
