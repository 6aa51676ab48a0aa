package dev.berth.feature.leaks.cures;

import dev.berth.feature.leaks.heap.Jdk;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import javax.management.modelmbean.RequiredModelMBean;
import org.jspecify.annotations.Nullable;

/** Unregisters the app's MBeans from every MBean server. */
final class MBeans implements Cure {
    @Override
    public void apply(CureContext context) {
        if (Jdk.inUse("javax.management.MBeanServerFactory").isEmpty()) {
            return;
        }
        List<String> names = new ArrayList<>();
        for (MBeanServer server : MBeanServerFactory.findMBeanServer(null)) {
            for (ObjectName name : server.queryNames(null, null)) {
                if (unregisterIfOwn(context, server, name)) {
                    names.add(name.toString());
                }
            }
            if (context.scope.owns(server)) {
                MBeanServerFactory.releaseMBeanServer(server);
            }
        }
        context.report("unregistering", "MBean", names, "", "Call MBeanServer.unregisterMBean in contextDestroyed.");
    }

    private static boolean unregisterIfOwn(CureContext context, MBeanServer server, ObjectName name) {
        try {
            if (context.scope.owns(server.getClassLoaderFor(name)) || context.scope.owns(wrapped(server, name))) {
                server.unregisterMBean(name);
                return true;
            }
            return false;
        } catch (JMException | JMRuntimeException goneOrVetoed) {
            return false;
        }
    }

    /** Returns the object behind a StandardMBean or a RequiredModelMBean, whose own classes are the JDK's. */
    private static @Nullable Object wrapped(MBeanServer server, ObjectName name) {
        Object interceptor = Jdk.has(server, "mbsInterceptor") ? Jdk.get(server, "mbsInterceptor") : null;
        Object repository =
                interceptor != null && Jdk.has(interceptor, "repository") ? Jdk.get(interceptor, "repository") : null;
        Object bean = repository == null ? null : Jdk.call(repository, "retrieve", name);
        if (bean instanceof StandardMBean standard) {
            return standard.getImplementation();
        }
        return bean instanceof RequiredModelMBean model ? Jdk.get(model, "managedResource") : null;
    }
}
