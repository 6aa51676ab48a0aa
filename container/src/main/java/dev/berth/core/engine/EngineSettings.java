package dev.berth.core.engine;

import dev.berth.core.config.Setting;
import dev.berth.core.loading.BerthLoader;
import java.nio.charset.Charset;
import java.util.List;

/** The settings of the loaders and the Servlet engine. */
public final class EngineSettings {
    static final Setting<String> DEFAULT_ENCODING = new Setting<>(
            "default-encoding",
            "",
            "a character set, such as UTF-8",
            name -> name.isEmpty() ? name : Charset.forName(name).name());
    static final Setting<Boolean> RELATIVE_REDIRECTS = Setting.flag("relative-redirects", false);

    public static final List<Setting<?>> SERVER = List.of(BerthLoader.LOG_CLASSES);
    public static final List<Setting<?>> APP = List.of(DEFAULT_ENCODING, RELATIVE_REDIRECTS);

    private EngineSettings() {}
}
