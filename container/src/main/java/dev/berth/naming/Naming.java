package dev.berth.naming;

import dev.berth.config.Settings;
import dev.berth.problem.Refusal;
import java.nio.file.Path;
import org.eclipse.jetty.ee11.webapp.WebAppContext;

/** Gives one generation what its settings declare. */
public final class Naming implements AutoCloseable {
    private Naming() {}

    /** Call it before the context starts, and close the result after the context has stopped. */
    public static Naming install(String app, WebAppContext context, Path root, Settings appSettings) throws Refusal {
        appSettings.under(NamingSettings.PARAM).forEach(context::setInitParameter);
        return new Naming();
    }

    @Override
    public void close() {}
}
