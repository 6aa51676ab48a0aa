package dev.berth.tool.cli;

import dev.berth.core.config.Refusal;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that calls a running server's API, and prints the response as text or as raw JSON. */
abstract class ApiCommand<T> implements Callable<Integer> {
    @Option(names = "--json", description = "Print the API's answer.")
    private boolean json;

    @Mixin
    final ServerOptions server = new ServerOptions();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    abstract ApiResponse<T> request(ApiClient api) throws Refusal, IOException;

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
            ApiResponse<T> response = request(server.connect(commandLine()));
            if (json) {
                print(response.json());
            } else {
                show(response.report(), new Terminal());
            }
            return failed(response.report()) ? 1 : 0;
        } catch (ApiClient.ErrorResponse error) {
            if (json) {
                print(error.json);
            }
            throw error;
        } catch (IOException | InvalidPathException e) {
            throw new Refusal("A file cannot be read or written: " + e + ".", "");
        }
    }

    /** Writes bytes, because JSON must be UTF-8 whatever the locale is. */
    private static void print(String json) {
        System.out.writeBytes(json.getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }
}
