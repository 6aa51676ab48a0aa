package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import java.util.ArrayList;
import java.util.List;

/** Before Java 19, a thread group holds its subgroups until they are destroyed. */
final class ThreadGroups implements Cure {
    @Override
    public void apply(CureContext context) {
        if (Runtime.version().feature() >= 19) {
            return;
        }
        ThreadGroup root = LiveThreads.rootGroup();
        ThreadGroup[] groups = new ThreadGroup[root.activeGroupCount() + 16];
        List<String> names = new ArrayList<>();
        for (int i = root.enumerate(groups) - 1; i >= 0; i--) {
            if (context.scope.owns(groups[i]) && groups[i].activeCount() == 0) {
                Jdk.call(groups[i], "destroy");
                names.add('"' + groups[i].getName() + '"');
            }
        }
        context.report(
                "destroying",
                "thread group",
                names,
                "",
                "Destroy a subclass of ThreadGroup once its threads have ended.");
    }
}
