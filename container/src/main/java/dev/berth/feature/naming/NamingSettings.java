package dev.berth.feature.naming;

import dev.berth.core.config.Setting;
import java.util.List;

/** What an app's settings file can give the app. docs/jndi.md explains them. */
final class NamingSettings {
    static final Setting<String> PARAM = Setting.family("param.");
    static final Setting<String> ENV = Setting.family("env.");
    static final Setting<String> ENV_TYPE = Setting.family("env-type.");
    static final Setting<String> DATASOURCE = Setting.family("datasource.");

    static final List<Setting<?>> ALL = List.of(PARAM, ENV, ENV_TYPE, DATASOURCE);

    private NamingSettings() {}
}
