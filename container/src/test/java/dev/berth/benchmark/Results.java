package dev.berth.benchmark;

import static dev.berth.benchmark.Report.figure;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The readings of several measures, in each of which less is better. */
final class Results {
    private final Map<String, Result> byMeasure = new LinkedHashMap<>();

    record Result(String measure, String unit, double target, Map<Contender, List<Double>> readings) {
        double median(Contender contender) {
            return Results.median(readings.get(contender));
        }

        /** Berth's figure, divided by that of the better peer as it is shipped. */
        double ratio() {
            double peer = readings.keySet().stream()
                    .filter(contender -> contender == Contender.TOMCAT || contender == Contender.JETTY)
                    .mapToDouble(this::median)
                    .min()
                    .orElseThrow();
            return median(Contender.BERTH) / peer;
        }

        String textWithRatio(Contender peer) {
            return readings.containsKey(peer)
                    ? String.format(Locale.ROOT, "%s (%.2f)", text(peer), median(Contender.BERTH) / median(peer))
                    : "";
        }

        String text(Contender contender) {
            return readings.containsKey(contender) ? figure(median(contender)) + " " + unit : "";
        }
    }

    void note(String measure, String unit, double target, Contender contender, double reading) {
        byMeasure
                .computeIfAbsent(measure, key -> new Result(measure, unit, target, new EnumMap<>(Contender.class)))
                .readings()
                .computeIfAbsent(contender, key -> new ArrayList<>())
                .add(reading);
    }

    List<Result> all() {
        return List.copyOf(byMeasure.values());
    }

    List<List<String>> table() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("measure", "Berth", "Tomcat", "Jetty", "ratio", "target", "Tomcat, tuned (ratio)"));
        for (Result result : all()) {
            rows.add(List.of(
                    result.measure(),
                    result.text(Contender.BERTH),
                    result.text(Contender.TOMCAT),
                    result.text(Contender.JETTY),
                    String.format(Locale.ROOT, "%.2f", result.ratio()),
                    result.target() + (result.ratio() <= result.target() ? ", met" : ", missed"),
                    result.textWithRatio(Contender.TUNED_TOMCAT)));
        }
        return rows;
    }

    static double median(List<Double> readings) {
        List<Double> sorted = readings.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
