package dev.berth.tool.cli;

import static java.util.Map.entry;

import dev.berth.Features;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Lists the commands and prints their errors. A command that throws a {@link Refusal} exits with 1. */
@Command(
        name = "berth",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        sortOptions = false,
        sortSynopsis = false,
        usageHelpWidth = 100,
        description = "A servlet container whose redeploys lose nothing, and whose old code is provably gone.",
        footer = "%nExit status: 0 done, 1 the thing failed or leaked, 2 wrong use.")
final class Commands {
    private static final List<Map.Entry<String, Class<?>>> BUILT_IN = List.of(
            entry("serve", ServeOptions.class),
            entry("dev", DevCommand.class),
            entry("status", StatusCommand.class),
            entry("history", HistoryCommand.class),
            entry("deploy", DeployCommand.class),
            entry("undeploy", ActionCommand.Undeploy.class),
            entry("reload", ActionCommand.Reload.class),
            entry("rollback", ActionCommand.Rollback.class),
            entry("stop", ActionCommand.Stop.class),
            entry("start", ActionCommand.Start.class),
            entry("patch", ActionCommand.Patch.class),
            entry("which", WhichCommand.class),
            entry("conflicts", ConflictsCommand.class),
            entry("loaders", LoadersCommand.class),
            entry("leaks", LeaksCommand.class),
            entry("console", ConsoleCommand.class),
            entry("check", CheckCommand.class),
            entry("run", RunCommand.class),
            entry("completion", CompletionCommand.class));

    private Commands() {}

    static int execute(List<String> arguments) {
        CommandLine berth = new CommandLine(new Commands());
        berth.getCommandSpec().version("Berth " + Commands.class.getPackage().getImplementationVersion());
        commandsToRegister(arguments.get(0))
                .forEach(command -> berth.addSubcommand(command.getKey(), command.getValue()));
        return berth.setExpandAtFiles(false)
                .setParameterExceptionHandler((error, unused) -> reportUsageError(error))
                .setExecutionExceptionHandler(Commands::reportFailure)
                .execute(arguments.toArray(String[]::new));
    }

    /**
     * Returns only the named command, because picocli builds each command's model by reflection, which is slow. Help,
     * completion and an unknown name need all of the commands.
     */
    private static List<Map.Entry<String, Class<?>>> commandsToRegister(String name) {
        List<Map.Entry<String, Class<?>>> all = new ArrayList<>(BUILT_IN);
        Features.all().forEach(feature -> all.addAll(feature.commands().entrySet()));
        var named = all.stream().filter(each -> each.getKey().equals(name)).toList();
        return named.isEmpty() || name.equals("completion") ? all : named;
    }

    private static int reportUsageError(ParameterException error) {
        CommandLine command = error.getCommandLine();
        String what = error.getMessage() + ".";
        if (error instanceof UnmatchedArgumentException unmatched) {
            if (command.getParent() == null && !unmatched.isUnknownOption()) {
                what = unmatched.getUnmatched().get(0) + " is no command.";
            }
            what += unmatched.getSuggestions().stream()
                    .findFirst()
                    .map(suggestion -> " Did you mean " + suggestion + "?")
                    .orElse("");
        }
        String help = command.getCommandSpec().qualifiedName() + " --help";
        command.getErr().println(Words.plain(what.replaceAll("\\.\\.$", ".") + " See '" + help + "'."));
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, CommandLine command, ParseResult unused) throws Exception {
        if (!(failure instanceof Refusal refusal)) {
            throw failure;
        }
        command.getErr().println(Words.plain(refusal.problem().toString()));
        return ExitCode.SOFTWARE;
    }
}
