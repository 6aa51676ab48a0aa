package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import java.util.List;

/** Okio's watchdog swallows interrupts and has no way to be stopped, but it ends once it has been idle long enough. */
final class Okio implements Cure {
    @Override
    public void apply(CureContext context) {
        for (Thread thread : LiveThreads.all()) {
            if (context.scope.owns(thread) && DisplayNames.of(thread).endsWith("okio.AsyncTimeout$Watchdog")) {
                Class<?> timeouts = thread.getClass().getEnclosingClass();
                Jdk.setLong(timeouts, "IDLE_TIMEOUT_MILLIS", 1);
                Jdk.setLong(timeouts, "IDLE_TIMEOUT_NANOS", 0);
                thread.interrupt();
                if (context.memory.markHandled(timeouts)) {
                    context.reportOnceEnded(List.of(thread), "ending Okio's", "", "");
                }
            }
        }
    }
}
