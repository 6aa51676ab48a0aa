package dev.berth.core.engine;

import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.loading.AppLoader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;

/** Why a generation did not start, as text only. */
public final class StartFailure extends Refusal {
    /** By message as well as by type, since libraries often drop the cause. */
    private static final Pattern CLASH = Pattern.compile(
            String.join(
                    "|",
                    "java\\.net\\.BindException(?!: (?:cannot assign|permission denied))",
                    "OverlappingFileLockException|InstanceAlreadyExistsException|LockObtainFailedException",
                    "PortInUseException|already (?:in use|locked)|failed to bind to (?:port|\\S*:\\d)",
                    "(?:file|database|directory|folder|index|store) (?:\\S+ )?is (?:locked|in use)",
                    "(?:locked|in use|used) by (?:another|this|some other)|lock (?:is )?(?:already )?h[eo]ld",
                    "(?:cannot|can't|could not|couldn't|unable to|failed to) "
                            + "(?:(?:acquire|obtain|get|take) (?:\\S+ ){0,3})?(?:file ?)?lock",
                    "lock acquisition fail|may have already booted|another instance .{0,60}running",
                    "mbean.{0,200}already (?:registered|exists)|already registered.{0,200}mbean",
                    "(?:already|being) loaded in another classloader"),
            Pattern.CASE_INSENSITIVE);

    private final String messages;
    private final String trace;

    private StartFailure(Problem problem, String trace) {
        super(problem);
        this.trace = trace;
        this.messages = trace.replaceAll("(?m)^\\t+at .*$", "");
    }

    static StartFailure of(Throwable thrown, AppLoader loader) {
        return new StartFailure(new StartDiagnosis(thrown, loader).problem(), trace(thrown));
    }

    static String trace(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    /** Whether it failed on something that only one generation can have: a lock, port, MBean name or native library. */
    public boolean clash() {
        return CLASH.matcher(messages).find();
    }

    /** The stack trace, with its causes. */
    public String trace() {
        return trace;
    }
}
