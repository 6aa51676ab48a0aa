package dev.berth.tool.dev.project;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options that Maven's compiler plugin would give javac. */
final class CompilerOptions {
    /** These only check the code or need a JVM of their own. The build still applies them. */
    private static final Pattern LEFT_OUT = Pattern.compile("-J|-Werror|-Xlint|-Xdoclint|-Xep|-Xplugin:ErrorProne");

    private CompilerOptions() {}

    static List<String> of(PluginConfiguration compiler) {
        List<String> options = new ArrayList<>(List.of("-g"));
        boolean hasRelease =
                !compiler.value("release", "maven.compiler.release").isEmpty();
        for (String name : hasRelease ? List.of("release") : List.of("source", "target")) {
            String version = compiler.value(name, "maven.compiler." + name);
            if (!version.isEmpty()) {
                options.addAll(List.of("--" + name, version));
            }
        }
        if (Boolean.parseBoolean(compiler.value("parameters", "maven.compiler.parameters"))) {
            options.add("-parameters");
        }
        if (Boolean.parseBoolean(compiler.value("enablePreview", "maven.compiler.enablePreview"))) {
            options.add("--enable-preview");
        }
        String proc = compiler.value("proc", "maven.compiler.proc");
        if (!proc.isEmpty()) {
            options.add("-proc:" + proc);
        }
        if (!compiler.values("annotationProcessors").isEmpty()) {
            options.addAll(List.of("-processor", String.join(",", compiler.values("annotationProcessors"))));
        }
        Stream.concat(compiler.values("compilerArgs").stream(), Stream.of(compiler.value("compilerArgument")))
                .filter(option -> !option.isEmpty() && !LEFT_OUT.matcher(option).lookingAt())
                .forEach(options::add);
        return options;
    }
}
