package dev.berth.feature.jsp;

import dev.berth.core.config.Log;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Words;
import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.NewGeneration;
import dev.berth.feature.jsp.UsedPages.Page;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.jasper.JasperException;
import org.eclipse.jetty.ee11.servlet.ServletHolder;

/** Compiles, before a generation serves, the pages that its predecessor had compiled. */
final class Precompiler {
    static final Setting<Duration> TIME = Setting.duration("precompile-time", "30s");
    /** Whoever rolls back would rather wait for a page than go on getting errors. */
    private static final Duration TIME_FOR_A_RETURN = Duration.ofSeconds(2);

    private static final Duration LONGEST_PAGE = Duration.ofSeconds(30);
    private static final int LONGEST_MESSAGE = 600;

    /** The pages that this generation has compiled. */
    final Set<Page> compiled = ConcurrentHashMap.newKeySet();
    /** Each one enters itself here, since the servlet of a Jetty holder may be a wrapper. */
    final Map<String, ReloadingJspServlet> servlets = new ConcurrentHashMap<>();

    private final NewGeneration generation;
    private final UsedPages used;
    private final boolean mayRefuse;
    private final List<Page> postponed = new ArrayList<>();

    Precompiler(NewGeneration generation, UsedPages used) {
        this.generation = generation;
        this.used = used;
        // A broken page must never stand in the way of a rollback, or keep an app down that has nothing else to serve.
        this.mayRefuse = generation.cause().isChange() && used.serving.get() != 0;
    }

    /** The limit is checked only between pages, so the last one needs time beyond it. */
    Duration longestTime() {
        return limit().isZero() || used.compiled.isEmpty() ? Duration.ZERO : limit().plus(LONGEST_PAGE);
    }

    void compileAll() throws Refusal, InterruptedException {
        Duration limit = limit();
        List<Page> pages = List.copyOf(used.compiled);
        long began = System.nanoTime();
        for (int done = 0; done < pages.size(); done++) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (System.nanoTime() - began > limit.toNanos()) {
                postponed.addAll(pages.subList(done, pages.size()));
                Log.warn(
                        generation.name() + " leaves " + Words.count(pages.size() - done, "page")
                                + " to be compiled on first use",
                        generation.cause().isReturn()
                                ? ""
                                : "Raise precompile-time to have them all checked before the switch.");
                return;
            }
            compile(pages.get(done));
        }
    }

    void beforeSwitch() {
        // What there was no time for is still in use.
        compiled.addAll(postponed);
        used.compiled = compiled;
        used.serving.set(generation.number());
    }

    void afterStop() {
        used.serving.compareAndSet(generation.number(), 0);
    }

    private Duration limit() {
        Duration limit = generation.appSettings().get(TIME);
        return generation.cause().isReturn() ? Collections.min(List.of(limit, TIME_FOR_A_RETURN)) : limit;
    }

    private void compile(Page page) throws Refusal {
        AppContext context = generation.context();
        ServletHolder holder = context.getServletHandler().getServlet(page.servlet());
        if (holder == null) {
            return;
        }
        try {
            context.getContext()
                    .call(
                            () -> {
                                var unusedButInitialises = holder.getServlet();
                                ReloadingJspServlet servlet = servlets.get(page.servlet());
                                if (servlet != null && context.getResource(page.path()) != null) {
                                    servlet.precompile(page.path());
                                }
                            },
                            null);
        } catch (Exception | LinkageError failure) {
            // A page that compiles and then fails in jspInit tries that again on its first request.
            if (!compiled.contains(page)) {
                refuseOrWarn(page, failure);
            }
        }
    }

    private void refuseOrWarn(Page page, Throwable failure) throws Refusal {
        String message = ExceptionUtils.getThrowableList(failure).stream()
                .filter(JasperException.class::isInstance)
                .findFirst()
                .map(Throwable::getMessage)
                .orElseGet(failure::toString);
        String why =
                StringUtils.abbreviate(StringUtils.normalizeSpace(message.replace("Stacktrace:", "")), LONGEST_MESSAGE);
        if (mayRefuse) {
            throw new Refusal(
                    "Its page " + page.path() + " is in use, and no longer compiles: " + why,
                    "Mend the page, or the tag or file that it uses.");
        }
        Log.warn(generation.name() + " cannot compile its page " + page.path() + ": " + why);
    }
}
