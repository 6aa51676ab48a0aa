package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Names;
import dev.berth.unloading.heap.Threads;

/** Okio's watchdog swallows interrupts and has no way to be stopped, but it ends once it has been idle long enough. */
final class Okio implements Cure {
    @Override
    public void apply(Patient patient) {
        for (Thread thread : Threads.all()) {
            if (patient.owner.owns(thread) && Names.of(thread).endsWith("okio.AsyncTimeout$Watchdog")) {
                Class<?> timeouts = thread.getClass().getEnclosingClass();
                Jdk.setLong(timeouts, "IDLE_TIMEOUT_MILLIS", 1);
                Jdk.setLong(timeouts, "IDLE_TIMEOUT_NANOS", 0);
                thread.interrupt();
                patient.report("ending Okio's watchdog thread", "");
            }
        }
    }
}
