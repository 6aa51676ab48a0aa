package dev.berth.tool.admin;

import dev.berth.core.config.Words;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Container;
import dev.berth.core.verdict.RetiredLoader;
import dev.berth.core.verdict.Verdict;
import dev.berth.tool.admin.AppCounters.Counts;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmClassLoadingMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToIntFunction;

/** Answers a request for {@code /metrics} in Prometheus's text format. */
final class Metrics {
    private static final PrometheusRegistry JVM = new PrometheusRegistry();

    static {
        JvmMemoryMetrics.builder().register(JVM);
        JvmClassLoadingMetrics.builder().register(JVM);
        JvmGarbageCollectorMetrics.builder().register(JVM);
        ProcessMetrics.builder().register(JVM);
    }

    private Metrics() {}

    static void send(Container container, AppCounters counters, AdminRequest call) throws IOException {
        List<AppStatus> apps = container.apps();
        List<RetiredLoader> retired = container.retired();
        List<MetricSnapshot> all = new ArrayList<>(counterMetrics(apps, counters));
        all.add(gauge(
                "berth_generation",
                "The generation that serves, or 0",
                apps,
                app -> Objects.requireNonNullElse(app.generation(), 0)));
        all.add(releases(apps));
        all.add(gauge(
                "berth_failing",
                "1 while it fails clearly more requests than its predecessor did",
                apps,
                app -> app.state().equals("failing") ? 1 : 0));
        all.add(gauge(
                "berth_stopped",
                "1 while berth stop keeps it out of service",
                apps,
                app -> app.state().equals("stopped") ? 1 : 0));
        all.add(gauge("berth_requests_in_flight", "Requests that have not ended", apps, AppStatus::requests));
        all.add(gauge("berth_sessions", "HTTP sessions in memory", apps, AppStatus::sessions));
        all.add(loaders(retired, Verdict.RETAINED));
        all.add(loaders(retired, Verdict.PENDING));
        JVM.scrape().forEach(all::add);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(all));
        call.send(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
    }

    private static List<MetricSnapshot> counterMetrics(List<AppStatus> apps, AppCounters counters) {
        var requests = CounterSnapshot.builder().name("berth_requests").help("Requests that have ended");
        var errors = CounterSnapshot.builder().name("berth_request_errors").help("Requests that ended with a 5xx");
        var deployments = CounterSnapshot.builder().name("berth_deployments").help("Versions that were tried");
        var latency = HistogramSnapshot.builder()
                .name("berth_request_duration_seconds")
                .help("From a request's arrival to the end of its answer");
        for (AppStatus app : apps) {
            Counts counts = counters.of(app.name());
            Labels labels = Labels.of("app", app.name());
            for (int i = 0; i < counts.byStatus.length; i++) {
                requests.dataPoint(point(counts.byStatus[i], labels.add("status", (i + 1) + "xx")));
            }
            errors.dataPoint(point(counts.byStatus[4], labels));
            deployments.dataPoint(point(counts.served, labels.add("outcome", "serving")));
            deployments.dataPoint(point(counts.refused, labels.add("outcome", "refused")));
            latency.dataPoint(HistogramDataPointSnapshot.builder()
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(AppCounters.BUCKET_BOUNDS, counts.byLatency))
                    .sum(counts.micros.doubleValue() / 1e6)
                    .labels(labels)
                    .build());
        }
        return List.of(requests.build(), errors.build(), deployments.build(), latency.build());
    }

    private static CounterDataPointSnapshot point(LongAdder count, Labels labels) {
        return new CounterDataPointSnapshot(count.doubleValue(), labels, null, 0);
    }

    private static GaugeSnapshot gauge(String name, String help, List<AppStatus> apps, ToIntFunction<AppStatus> value) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        for (AppStatus app : apps) {
            gauge.dataPoint(new GaugeDataPointSnapshot(value.applyAsInt(app), Labels.of("app", app.name()), null));
        }
        return gauge.build();
    }

    private static InfoSnapshot releases(List<AppStatus> apps) {
        InfoSnapshot.Builder info = InfoSnapshot.builder().name("berth_release").help("The release that serves");
        for (AppStatus app : apps) {
            if (app.release() != null) {
                Labels labels = Labels.of(
                                "app", app.name(), "release", app.release().toString())
                        .add("version", Words.plain(Objects.toString(app.version(), "")))
                        .add("commit", Words.plain(Objects.toString(app.commit(), "")));
                info.dataPoint(new InfoSnapshot.InfoDataPointSnapshot(labels));
            }
        }
        return info.build();
    }

    private static GaugeSnapshot loaders(List<RetiredLoader> retired, Verdict verdict) {
        long count = retired.stream().filter(each -> each.verdict() == verdict).count();
        return GaugeSnapshot.builder()
                .name("berth_loaders_" + verdict)
                .help("Retired loaders whose verdict is " + verdict)
                .dataPoint(new GaugeDataPointSnapshot((double) count, Labels.EMPTY, null))
                .build();
    }
}
