package dev.berth.core.config;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The checked settings of the server or of one app. No message shows a value, since any value may be a secret. */
public final class Settings {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:([^}]*)}");

    private final Map<String, String> values;
    private final Map<String, String> asWritten;

    private Settings(Map<String, String> values, Map<String, String> asWritten) {
        this.values = Map.copyOf(values);
        this.asWritten = Map.copyOf(asWritten);
    }

    public static Settings defaults() {
        return new Settings(Map.of(), Map.of());
    }

    /** Flags win over {@code BERTH_*} variables, which win over {@code conf/berth.properties}. */
    public static Settings ofServer(
            Home home, List<Setting<?>> known, Map<String, String> flags, Map<String, String> environment)
            throws Refusal {
        Settings file = ofFile(home.settings(), known, environment);
        Map<String, String> values = new TreeMap<>(file.values);
        for (Setting<?> setting : known) {
            String variable = environment.get(variableOf(setting.key()));
            if (variable != null) {
                values.put(setting.key(), checked(setting, variable.strip(), variableOf(setting.key())));
            }
            String flag = flags.get(setting.key());
            if (flag != null) {
                values.put(setting.key(), checked(setting, flag, "--" + setting.key()));
            }
        }
        return new Settings(values, file.asWritten);
    }

    public static Settings ofApp(Home home, String app, List<Setting<?>> known) throws Refusal {
        return ofFile(home.appSettings(app), known, System.getenv());
    }

    /** The keys and values of its file, with no variable expanded. */
    public Map<String, String> asWritten() {
        return asWritten;
    }

    /** {@code BERTH_ADMIN_PORT} for {@code admin-port}. */
    public static String variableOf(String key) {
        return "BERTH_" + key.toUpperCase(Locale.ROOT).replace('-', '_').replace('.', '_');
    }

    public <T> T get(Setting<T> setting) {
        return setting.parser().apply(values.getOrDefault(setting.key(), setting.byDefault()));
    }

    /** The members of a family, by what follows its prefix. */
    public Map<String, String> under(Setting<String> family) {
        Map<String, String> members = new TreeMap<>();
        values.forEach((key, value) -> {
            if (family.covers(key)) {
                members.put(key.substring(family.key().length()), value);
            }
        });
        return members;
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    /** These settings, with the given values for the keys that they lack. */
    public Settings orElse(Map<String, String> defaults) {
        Map<String, String> all = new TreeMap<>(defaults);
        all.putAll(values);
        return new Settings(all, asWritten);
    }

    public boolean sameAs(Settings other) {
        return values.equals(other.values);
    }

    public static Settings ofFile(Path file, List<Setting<?>> known, Map<String, String> environment) throws Refusal {
        Map<String, String> values = new TreeMap<>();
        Map<String, String> asWritten = SettingsFile.read(file);
        for (Map.Entry<String, String> entry : asWritten.entrySet()) {
            String key = entry.getKey();
            String where = key + " in " + file;
            Setting<?> setting = known.stream()
                    .filter(each -> each.covers(key))
                    .findFirst()
                    .orElseThrow(() -> new Refusal(where + " is no setting.", suggestion(key, known)));
            values.put(key, checked(setting, expand(entry.getValue(), where, environment), where));
        }
        return new Settings(values, asWritten);
    }

    private static String expand(String value, String where, Map<String, String> environment) throws Refusal {
        StringBuilder result = new StringBuilder();
        Matcher matcher = VARIABLE.matcher(value);
        while (matcher.find()) {
            String found = environment.get(matcher.group(1));
            if (found == null) {
                throw new Refusal(
                        where + " needs the environment variable " + matcher.group(1) + ".",
                        "Set it where Berth is started.");
            }
            matcher.appendReplacement(result, Matcher.quoteReplacement(found));
        }
        return matcher.appendTail(result).toString();
    }

    private static String checked(Setting<?> setting, String value, String where) throws Refusal {
        try {
            var unused = setting.parser().apply(value);
            return value;
        } catch (IllegalArgumentException e) {
            throw new Refusal(where + " must be " + setting.expected() + ".", "");
        }
    }

    private static String suggestion(String key, List<Setting<?>> known) {
        String lower = key.toLowerCase(Locale.ROOT);
        return known.stream()
                .map(Setting::key)
                .filter(each -> sharedPairs(lower, each) * 2 >= each.length() - 1)
                .max(Comparator.comparingInt(each -> 3 * sharedPairs(lower, each) - each.length()))
                .map(each -> "Did you mean " + each + "?")
                .orElse("docs/settings.md lists them.");
    }

    private static int sharedPairs(String one, String other) {
        int pairs = 0;
        for (int i = 1; i < other.length(); i++) {
            pairs += one.contains(other.substring(i - 1, i + 1)) ? 1 : 0;
        }
        return pairs;
    }
}
