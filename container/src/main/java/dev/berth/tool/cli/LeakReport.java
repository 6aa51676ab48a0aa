package dev.berth.tool.cli;

import com.google.gson.GsonBuilder;
import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Settings;
import dev.berth.core.config.SettingsFile;
import dev.berth.core.config.Words;
import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The report that {@code berth check} and {@code berth run} print about a retired class loader. */
record LeakReport(RetiredLoader retired) {
    /** Limits the log to errors, since the report would repeat the rest. Call this before anything logs. */
    static void quietenLog() {
        System.setProperty("org.slf4j.simpleLogger.log.berth", "error");
    }

    /**
     * Reads the settings for cures and verdicts from the home's settings file and the environment, and returns them in
     * the form of command-line flags. All other settings are ignored.
     */
    static Map<String, String> unloadingSettings(Home home) throws Refusal {
        List<String> keys = List.of("cures-off", "cure-time", "verdict-time");
        Map<String, String> chosen = new HashMap<>(SettingsFile.read(home.settings()));
        chosen.keySet().retainAll(keys);
        for (String key : keys) {
            String variable = System.getenv(Settings.variableOf(key));
            if (variable != null) {
                chosen.put(key, variable.strip());
            }
        }
        return chosen;
    }

    boolean unloaded() {
        return retired.verdict() == Verdict.UNLOADED;
    }

    void print(PrintStream out) {
        List<String> lines = new ArrayList<>();
        for (AppliedCure cured : retired.cures()) {
            lines.add("needed the cure " + cured.cure() + ": " + cured.action());
            lines.add("  " + cured.advice());
        }
        String classes = Words.count(retired.classes(), "class");
        lines.add(retired.name() + " " + retired.verdict() + ": " + (unloaded() ? "" : retired.holder() + "; ")
                + classes);
        retired.markedChain().forEach(line -> lines.add("  " + line));
        lines.add("  " + retired.advice());
        lines.stream().filter(line -> !line.isBlank()).map(Words::plain).forEach(out::println);
    }

    /** Prints the report as one line of JSON, with the command's own fields first. */
    void printJson(PrintStream out, Map<String, ?> commandFields) {
        Map<String, Object> fields = new LinkedHashMap<>(commandFields);
        fields.put("verdict", retired.verdict().toString());
        fields.put("classes", retired.classes());
        fields.put("cures", retired.cures());
        fields.put("holder", retired.holder());
        fields.put("chain", retired.markedChain());
        fields.put("advice", retired.advice());
        out.println(new GsonBuilder().disableHtmlEscaping().create().toJson(fields));
    }
}
