package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.ee11.plus.webapp.PlusDecorator;
import org.eclipse.jetty.ee11.webapp.AbstractConfiguration;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.util.DecoratedObjectFactory;

/** Gives one generation what its settings declare. Pools open while the context starts, since drivers are app code. */
public final class Naming extends AbstractConfiguration implements AutoCloseable {
    private final String app;
    private final Settings settings;
    private final Namespace names;
    private final List<DataSourceSettings> databases;
    private final List<Pool> pools = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    private Naming(String app, Settings settings, ClassLoader loader) throws Refusal {
        super(new Builder());
        this.app = app;
        this.settings = settings;
        // Checked before the start, so that a slip in the settings is not reported as the app's failure.
        databases = databasesOf(app, settings);
        // Last, since only close lets go of the loader.
        names = new Namespace(app, loader);
    }

    /** Call it before the context starts, and close the result after the context has stopped or failed to start. */
    public static Naming install(String app, WebAppContext context, Settings appSettings) throws Refusal {
        Map<String, String> parameters = appSettings.under(NamingSettings.PARAM);
        if (!parameters.isEmpty()) {
            // Descriptors overwrite what is set before them, and the first initializer is the first to run after them.
            context.addServletContainerInitializer(
                    (types, unused) -> context.getInitParams().putAll(parameters));
        }
        Naming naming = new Naming(app, appSettings, context.getClassLoader());
        context.addConfiguration(naming);
        return naming;
    }

    /** The names of the pools that these settings declare. */
    public static List<String> poolsOf(String app, Settings appSettings) throws Refusal {
        return databasesOf(app, appSettings).stream()
                .map(database -> database.name)
                .toList();
    }

    private static List<DataSourceSettings> databasesOf(String app, Settings settings) throws Refusal {
        return DataSourceSettings.all(settings.under(NamingSettings.DATASOURCE), Namespace.settingsFile(app));
    }

    @Override
    public void configure(WebAppContext context) throws Refusal {
        Map<String, String> entries = settings.under(NamingSettings.ENV);
        Map<String, String> types = settings.under(NamingSettings.ENV_TYPE);
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            String type = types.getOrDefault(entry.getKey(), "java.lang.String");
            names.bind(
                    entry.getKey(), EntryType.parse(entry.getKey(), entry.getValue(), type, context.getClassLoader()));
        }
        openPools(context.getClassLoader());

        Injector injector = new Injector(context, names);
        DecoratedObjectFactory objects = context.getObjectFactory();
        // The last decorator runs first, and @PostConstruct must follow injection.
        objects.addDecorator(new PlusDecorator(context));
        objects.addDecorator(injector);
        context.getMetaData().addDescriptorProcessor(new References(app, names, injector, entries));
    }

    @Override
    public void postConfigure(WebAppContext context) {
        names.markStarted();
    }

    @Override
    public void close() {
        closed = true;
        names.close();
        pools.forEach(Pool::close);
    }

    private void openPools(ClassLoader loader) throws Refusal {
        for (DataSourceSettings database : databases) {
            Pool pool = new Pool(app, database, loader, names.hasRunningGeneration());
            pools.add(pool);
            if (closed) {
                pool.close(); // The start took so long that it was given up.
            }
            names.bind(database.name, pool.source());
        }
    }
}
