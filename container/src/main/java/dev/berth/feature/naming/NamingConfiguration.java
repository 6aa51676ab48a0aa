package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Hooks;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.ee11.plus.webapp.PlusDecorator;
import org.eclipse.jetty.ee11.webapp.AbstractConfiguration;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.util.DecoratedObjectFactory;

/** One generation's names and pools. The pools open while the context starts, since a driver is the app's code. */
final class NamingConfiguration extends AbstractConfiguration implements Hooks {
    private final String app;
    private final Settings settings;
    private final Namespace names;
    private final List<DataSourceSettings> databases;
    private final List<Pool> pools = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    NamingConfiguration(String app, Settings settings, ClassLoader loader) throws Refusal {
        super(new Builder());
        this.app = app;
        this.settings = settings;
        // Checked before the start, so that a slip in the settings is not reported as the app's failure.
        databases = DataSourceSettings.all(settings.under(NamingFeature.DATASOURCE), Namespace.settingsFile(app));
        // Last, since only afterStop lets go of the loader.
        names = new Namespace(app, loader);
    }

    @Override
    public void configure(WebAppContext context) throws Refusal {
        Map<String, String> entries = settings.under(NamingFeature.ENV);
        Map<String, String> types = settings.under(NamingFeature.ENV_TYPE);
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
        context.getMetaData().addDescriptorProcessor(new ReferenceProcessor(app, names, injector, entries));
    }

    @Override
    public void postConfigure(WebAppContext context) {
        names.markStarted();
    }

    @Override
    public void afterStop() {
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
