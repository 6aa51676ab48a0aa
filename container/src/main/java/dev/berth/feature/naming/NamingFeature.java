package dev.berth.feature.naming;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import java.util.List;
import java.util.Map;

/** Gives each generation its JDBC drivers, and the parameters, JNDI names and pools that its settings declare. */
public final class NamingFeature implements Feature {
    private static final Setting<String> PARAM = Setting.family("param.");
    static final Setting<String> ENV = Setting.family("env.");
    static final Setting<String> ENV_TYPE = Setting.family("env-type.");
    static final Setting<String> DATASOURCE = Setting.family("datasource.");

    @Override
    public List<Setting<?>> appSettings() {
        return List.of(PARAM, ENV, ENV_TYPE, DATASOURCE);
    }

    @Override
    public Hooks attach(NewGeneration generation) throws Refusal {
        AppContext context = generation.context();
        Map<String, String> parameters = generation.appSettings().under(PARAM);
        if (!parameters.isEmpty()) {
            // Descriptors overwrite what is set before them, and the first initializer is the first to run after them.
            context.addServletContainerInitializer(
                    (types, unused) -> context.getInitParams().putAll(parameters));
        }
        context.addServletContainerInitializer((types, unused) -> {
            Drivers.register(
                    context.getClassLoader().getParent(), context.libraries().shared());
            Drivers.register(context.getClassLoader(), context.libraries().own());
        });
        var naming = new NamingConfiguration(generation.app(), generation.appSettings(), context.getClassLoader());
        context.addConfiguration(naming);
        return naming;
    }
}
