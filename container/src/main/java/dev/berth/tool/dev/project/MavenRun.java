package dev.berth.tool.dev.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Asks the project's own Maven for the layout. Maven runs up to {@code compile} without compiling, so that plugins
 * generate their sources, and has Berth's jar as an extension.
 */
public record MavenRun(Path project, List<String> arguments, Path scratch) implements Project.Finder {
    static final String FOLDER = "berth.dev.folder";
    static final String ANSWER = "berth.dev.answer";

    private static final Pattern MODULE = Pattern.compile("<(?:module|subproject)>\\s*([^<]*?)(?:/pom\\.xml)?\\s*<");

    /** Maven ends each failure with the same advice on its own flags. */
    private static final Pattern BOILERPLATE = Pattern.compile(
            "\\[ERROR]\\s*($|To see the full|Re-run Maven|For more information|\\[Help|After correcting|mvn <)");

    @Override
    public Project find() throws BuildFailure, InterruptedException {
        if (!Files.exists(project.resolve("pom.xml"))) {
            throw new BuildFailure(
                    project + " has no pom.xml.",
                    "Run berth dev in a Maven project. For another build tool, give --web, --classes and --lib.");
        }
        Path answer = scratch.resolve("layout.json");
        Path log = scratch.resolve("maven.log");
        try {
            Files.createDirectories(scratch);
            Files.deleteIfExists(answer);
            Process maven = start(answer, log);
            try {
                maven.getOutputStream().close();
                if (maven.waitFor() != 0 || !Files.exists(answer)) {
                    throw new BuildFailure(new ErrorReport("Maven failed.", "", List.of(), messages(log)));
                }
            } finally {
                maven.descendants().forEach(ProcessHandle::destroy);
                maven.destroy();
            }
            return new Gson().fromJson(Files.readString(answer), Project.class);
        } catch (IOException e) {
            throw new BuildFailure(
                    "Maven cannot be run: " + e.getMessage() + ".", "Install Maven 3.8 or later, or add its wrapper.");
        }
    }

    private Process start(Path answer, Path log) throws IOException {
        Path top = topOfBuild();
        Path wrapper = top.resolve("mvnw");
        List<String> command = new ArrayList<>();
        if (Files.exists(wrapper)) {
            // A wrapper that was unzipped, or checked in from Windows, is not executable.
            command.addAll(Files.isExecutable(wrapper) ? List.of() : List.of("sh"));
            command.add(wrapper.toString());
        } else {
            command.add("mvn");
        }
        command.addAll(List.of("-B", "-q", "-Dstyle.color=never", "-Dmaven.main.skip=true"));
        command.add("-Dmaven.ext.class.path=" + System.getProperty("java.class.path"));
        command.addAll(List.of("-D" + FOLDER + "=" + project, "-D" + ANSWER + "=" + answer));
        command.addAll(arguments);
        command.add("compile");
        ProcessBuilder builder = new ProcessBuilder(command).directory(top.toFile());
        builder.environment().putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (given, ours) -> ours + " " + given);
        return builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    /** The outermost project that has this one among its modules, directly or not. */
    private Path topOfBuild() throws IOException {
        Path top = project;
        for (Path above = project.getParent(); above != null; above = above.getParent()) {
            if (modulesOf(above).contains(top)) {
                top = above;
            }
        }
        return top;
    }

    private static List<Path> modulesOf(Path folder) throws IOException {
        Path pom = folder.resolve("pom.xml");
        String text = Files.isReadable(pom) ? new String(Files.readAllBytes(pom), UTF_8) : "";
        return MODULE.matcher(text.replaceAll("(?s)<!--.*?-->", ""))
                .results()
                .map(module -> folder.resolve(module.group(1)).normalize())
                .toList();
    }

    private static String messages(Path log) throws IOException {
        return new String(Files.readAllBytes(log), UTF_8)
                .replaceAll("\\e\\[[\\d;]*m| -> \\[Help \\d]", "")
                .lines()
                .filter(line -> !line.isBlank() && !BOILERPLATE.matcher(line).lookingAt())
                .collect(Collectors.joining("\n"));
    }
}
