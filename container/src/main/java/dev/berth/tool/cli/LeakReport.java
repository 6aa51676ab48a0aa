package dev.berth.tool.cli;

import com.google.gson.GsonBuilder;
import dev.berth.core.config.Words;
import dev.berth.core.verdict.AppliedCure;
import dev.berth.core.verdict.Retired;
import dev.berth.core.verdict.Verdict;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What the two commands that need no server say about a loader. */
record LeakReport(Retired retired) {
    /** The report repeats the log's news, so the log keeps to failures. Call this before anything logs. */
    static void quietenLog() {
        System.setProperty("org.slf4j.simpleLogger.log.berth", "error");
    }

    /** Waits for the verdict on the app's latest generation, which the unloader gives within a bounded time. */
    static LeakReport await(Supplier<List<Retired>> retired, String app) throws InterruptedException {
        while (true) {
            Optional<Retired> latest = retired.get().stream()
                    .filter(each -> each.app().equals(app))
                    .reduce((earlier, later) -> later);
            if (latest.isPresent() && latest.get().verdict() != Verdict.PENDING) {
                return new LeakReport(latest.get());
            }
            Thread.sleep(20);
        }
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
        retired.chain().forEach(line -> lines.add("  " + line));
        lines.add("  " + retired.advice());
        lines.stream().filter(line -> !line.isBlank()).map(Words::plain).forEach(out::println);
    }

    /** One line, which begins with the command's own fields. */
    void printJson(PrintStream out, Map<String, ?> first) {
        Map<String, Object> fields = new LinkedHashMap<>(first);
        fields.put("verdict", retired.verdict().toString());
        fields.put("classes", retired.classes());
        fields.put("cures", retired.cures());
        fields.put("holder", retired.holder());
        fields.put("chain", retired.chain());
        fields.put("advice", retired.advice());
        out.println(new GsonBuilder().disableHtmlEscaping().create().toJson(fields));
    }
}
