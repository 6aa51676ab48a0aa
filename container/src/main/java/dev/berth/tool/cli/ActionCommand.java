package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.tool.admin.Reports.Outcome;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that changes an app, and waits for the outcome. */
abstract class ActionCommand extends ApiCommand<Outcome> {
    @Override
    void show(Outcome outcome, Terminal out) {
        out.line(outcome.message());
        outcome.notes().forEach(note -> out.line("  " + note));
    }

    /** A command that calls the API endpoint of the same name, with the app's name as its only parameter. */
    abstract static class OnApp extends ActionCommand {
        @Parameters(index = "0", paramLabel = "APP", description = "The app's name.")
        String app = "";

        @Override
        ApiResponse<Outcome> request(ApiClient api) throws Refusal, IOException {
            return api.post(Outcome.class, commandLine().getCommandName(), "app", app);
        }
    }

    @Command(name = "undeploy", description = "Stop an app and move its drop under data/. Its files and releases stay.")
    static final class Undeploy extends OnApp {}

    @Command(name = "reload", description = "Restart the release that serves, as a new generation.")
    static final class Reload extends OnApp {}

    @Command(name = "stop", description = "Take an app out of service: it answers 503, across restarts too.")
    static final class Stop extends OnApp {}

    @Command(name = "start", description = "Put a stopped app back into service.")
    static final class Start extends OnApp {}

    @Command(
            name = "rollback",
            description = {
                "Serve an earlier release until the drop changes.",
                "Each rollback goes one release further back."
            })
    static final class Rollback extends OnApp {
        @Option(
                names = "--to",
                paramLabel = "N",
                description = "The release's number in berth history. It may be a newer one.")
        private @Nullable Integer to;

        @Override
        ApiResponse<Outcome> request(ApiClient api) throws Refusal {
            return api.post(Outcome.class, "rollback", "app", app, "to", Objects.toString(to, ""));
        }
    }

    @Command(
            name = "patch",
            description = {
                "Replace method bodies in the serving generation, keeping its state.",
                "The next generation starts from the drop again."
            })
    static final class Patch extends OnApp {
        @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE.class", description = "The new class files.")
        private final List<Path> files = new ArrayList<>();

        @Override
        ApiResponse<Outcome> request(ApiClient api) throws Refusal, IOException {
            Map<String, String> classes = new HashMap<>();
            long size = 0;
            for (Path file : files) {
                if (!Files.isRegularFile(file)) {
                    throw new Refusal("There is no file " + file + ".", "");
                }
                size += Files.size(file);
                if (size > 10 << 20) {
                    throw new Refusal("The patch is larger than 10 MiB.", "Deploy a new version instead.");
                }
                classes.put(file.toString(), Base64.getEncoder().encodeToString(Files.readAllBytes(file)));
            }
            byte[] body = ApiClient.GSON.toJson(classes).getBytes(StandardCharsets.UTF_8);
            return api.send(Outcome.class, new ByteArrayInputStream(body), body.length, "patch", "app", app);
        }
    }
}
