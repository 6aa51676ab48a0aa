package dev.berth.tool.cli;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The picocli form of {@code serve}. It is used for help, for completion, and for arguments that {@link Main} does not
 * parse itself, such as {@code --port=80}.
 */
@Command(
        name = "serve",
        description = {
            "Run the container. This is the default command.",
            "Flags win over BERTH_* variables, which win over conf/berth.properties."
        })
final class ServeOptions implements Callable<Integer> {
    private final Map<String, String> flags = new HashMap<>();

    @Mixin
    private final HomeOption home = new HomeOption();

    @Option(names = "--host", paramLabel = "HOST", description = "The address for the apps. Default: 127.0.0.1.")
    void host(String host) {
        flags.put("host", host);
    }

    @Option(names = "--port", paramLabel = "PORT", description = "The port for the apps. Default: 8080.")
    void port(String port) {
        flags.put("port", port);
    }

    @Option(
            names = "--admin-port",
            paramLabel = "PORT",
            description = "The port for commands, the page and metrics. Default: 8081.")
    void adminPort(String port) {
        flags.put("admin-port", port);
    }

    @Override
    public Integer call() {
        return ServeCommand.run(home.get(), flags);
    }
}
