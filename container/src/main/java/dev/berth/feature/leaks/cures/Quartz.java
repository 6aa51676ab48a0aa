package dev.berth.feature.leaks.cures;

import dev.berth.core.config.DaemonThreads;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import java.util.List;

/** Quartz's threads swallow interrupts, and end only when their scheduler is shut down. */
final class Quartz implements Cure {
    @Override
    public void apply(CureContext context) throws InterruptedException {
        for (Thread thread : LiveThreads.all()) {
            if (context.scope.owns(thread) && DisplayNames.of(thread).endsWith("quartz.core.QuartzSchedulerThread")) {
                Object scheduler = Jdk.require(thread, "qs");
                if (context.memory.markHandled(scheduler)) {
                    Thread closer =
                            DaemonThreads.start("berth-cure-quartz", () -> Jdk.call(scheduler, "shutdown", true));
                    context.await(context.time().multipliedBy(2), () -> !closer.isAlive());
                    context.reportOnceEnded(
                            List.of(thread),
                            "shutting down the Quartz scheduler of",
                            "",
                            "Call Scheduler.shutdown(true) in contextDestroyed.");
                }
            }
        }
    }
}
