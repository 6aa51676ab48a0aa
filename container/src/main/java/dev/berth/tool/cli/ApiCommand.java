package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.tool.cli.ApiClient.Answer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that asks a running server, and shows the answer as text or as it came. */
abstract class ApiCommand<T> implements Callable<Integer> {
    @Option(names = "--json", description = "Print the API's answer.")
    private boolean json;

    @Mixin
    final ServerOptions server = new ServerOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    abstract Answer<T> ask(ApiClient api) throws Refusal, IOException;

    abstract void show(T report, Terminal out);

    boolean failed(T report) {
        return false;
    }

    CommandLine commandLine() {
        return spec.commandLine();
    }

    @Override
    public Integer call() throws Refusal {
        try {
            Answer<T> answer = ask(server.connect(commandLine()));
            if (json) {
                print(answer.json());
            } else {
                show(answer.report(), new Terminal());
            }
            return failed(answer.report()) ? 1 : 0;
        } catch (ApiClient.Declined declined) {
            if (json) {
                print(declined.json);
            }
            throw declined;
        } catch (IOException | InvalidPathException e) {
            throw new Refusal("A file cannot be read or written: " + e + ".", "");
        }
    }

    /** JSON is UTF-8 whatever the locale is. */
    private static void print(String json) {
        System.out.writeBytes(json.getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }
}
