package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Threads;
import java.util.ArrayList;
import java.util.List;

/** Before Java 19, a thread group holds its subgroups until they are destroyed. */
final class ThreadGroups implements Cure {
    @Override
    public void apply(Patient patient) {
        if (Runtime.version().feature() >= 19) {
            return;
        }
        ThreadGroup root = Threads.rootGroup();
        ThreadGroup[] groups = new ThreadGroup[root.activeGroupCount() + 16];
        List<String> names = new ArrayList<>();
        for (int i = root.enumerate(groups) - 1; i >= 0; i--) {
            if (patient.owner.owns(groups[i]) && groups[i].activeCount() == 0) {
                Jdk.call(groups[i], "destroy");
                names.add('"' + groups[i].getName() + '"');
            }
        }
        patient.report(
                "destroying",
                "thread group",
                names,
                "",
                "Destroy a subclass of ThreadGroup once its threads have ended.");
    }
}
