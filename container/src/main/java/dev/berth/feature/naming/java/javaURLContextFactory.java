package dev.berth.feature.naming.java;

import dev.berth.feature.naming.Namespace;
import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NamingException;
import javax.naming.spi.InitialContextFactory;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/** Gives {@code new InitialContext()} and every {@code java:} name the calling generation's namespace. */
@SuppressWarnings("BanJNDI") // The names are in memory.
public final class javaURLContextFactory implements InitialContextFactory, ObjectFactory {
    @Override
    public Context getInitialContext(@Nullable Hashtable<?, ?> environment) throws NamingException {
        return Namespace.ofCaller(environment);
    }

    @Override
    public Object getObjectInstance(
            @Nullable Object url, @Nullable Name name, @Nullable Context parent, @Nullable Hashtable<?, ?> environment)
            throws NamingException {
        Context root = getInitialContext(environment);
        return url instanceof String wanted ? root.lookup(wanted) : root;
    }
}
