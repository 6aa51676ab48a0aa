package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.Jdk;
import java.sql.DriverAction;
import java.util.ArrayList;
import java.util.List;

/**
 * Deregisters the app's JDBC drivers. DriverManager shows a driver only to callers that can load its class, so this
 * edits DriverManager's private list.
 */
final class JdbcDrivers implements Cure {
    @Override
    public void apply(CureContext context) {
        Jdk.inUse("java.sql.DriverManager").ifPresent(manager -> {
            List<?> registered = (List<?>) Jdk.require(manager, "registeredDrivers");
            List<?> own = registered.stream()
                    .filter(info -> context.scope.owns(Jdk.get(info, "driver")))
                    .toList();
            registered.removeAll(own);
            List<String> names = new ArrayList<>();
            own.forEach(info -> names.add(DisplayNames.of(Jdk.require(info, "driver"))));
            context.report(
                    "deregistering",
                    "JDBC driver",
                    names,
                    "",
                    "Call DriverManager.deregisterDriver in contextDestroyed, or move the driver to lib/.");
            for (Object info : own) {
                if (Jdk.get(info, "da") instanceof DriverAction action) {
                    action.deregister();
                }
            }
        });
    }
}
