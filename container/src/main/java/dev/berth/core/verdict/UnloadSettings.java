package dev.berth.core.verdict;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.SettingsFile;
import dev.berth.feature.leaks.cures.Cures;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The settings of cures and verdicts. */
public final class UnloadSettings {
    static final Setting<List<String>> CURES_OFF =
            new Setting<>("cures-off", "", "all, or some of " + String.join(", ", Cures.NAMES), UnloadSettings::cures);
    static final Setting<Duration> CURE_TIME = Setting.duration("cure-time", "5s");
    static final Setting<Duration> VERDICT_TIME = Setting.duration("verdict-time", "20s");

    public static final List<Setting<?>> SERVER = List.of(CURES_OFF, CURE_TIME, VERDICT_TIME);

    private UnloadSettings() {}

    /** What the home's file and the environment say for these settings alone, for commands that run no server there. */
    public static Map<String, String> chosenIn(Home home) throws Refusal {
        Map<String, String> chosen = new HashMap<>(SettingsFile.read(home.settings()));
        chosen.keySet().retainAll(SERVER.stream().map(Setting::key).toList());
        for (Setting<?> setting : SERVER) {
            String variable = System.getenv(
                    "BERTH_" + setting.key().toUpperCase(Locale.ROOT).replace('-', '_'));
            if (variable != null) {
                chosen.put(setting.key(), variable.strip());
            }
        }
        return chosen;
    }

    private static List<String> cures(String value) {
        List<String> names = value.equals("all") ? Cures.NAMES : Setting.words(value);
        if (!Cures.NAMES.containsAll(names)) {
            throw new IllegalArgumentException();
        }
        return names;
    }
}
