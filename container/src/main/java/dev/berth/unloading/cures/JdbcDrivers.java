package dev.berth.unloading.cures;

import dev.berth.unloading.heap.Jdk;
import dev.berth.unloading.heap.Names;
import java.sql.DriverAction;
import java.util.ArrayList;
import java.util.List;

/** DriverManager shows a driver only to code that can load it, so this goes to the list itself. */
final class JdbcDrivers implements Cure {
    @Override
    public void apply(Patient patient) {
        Jdk.inUse("java.sql.DriverManager").ifPresent(manager -> {
            List<?> registered = (List<?>) Jdk.require(manager, "registeredDrivers");
            List<?> own = registered.stream()
                    .filter(info -> patient.owner.owns(Jdk.get(info, "driver")))
                    .toList();
            registered.removeAll(own);
            List<String> names = new ArrayList<>();
            own.forEach(info -> names.add(Names.of(Jdk.require(info, "driver"))));
            patient.report(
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
