package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Names;
import dev.berth.unloading.heap.Threads;

/** Quartz's threads swallow interrupts, and end only when their scheduler is shut down. */
final class Quartz implements Cure {
    @Override
    public void apply(Patient patient) throws InterruptedException {
        for (Thread thread : Threads.all()) {
            if (patient.owner.owns(thread) && Names.of(thread).endsWith("quartz.core.QuartzSchedulerThread")) {
                Object scheduler = Jdk.require(thread, "qs");
                if (patient.memory.isNew(scheduler)) {
                    Thread closer = Threads.start("berth-cure-quartz", () -> Jdk.call(scheduler, "shutdown", true));
                    patient.await(patient.time().multipliedBy(2), () -> !closer.isAlive());
                    patient.report(
                            "shutting down the Quartz scheduler of thread " + Names.quoted(thread),
                            "Call Scheduler.shutdown(true) in contextDestroyed.");
                }
            }
        }
    }
}
