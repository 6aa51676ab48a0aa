package dev.berth.feature.naming;

import java.util.Hashtable;
import javax.naming.Binding;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.NotContextException;
import org.eclipse.jetty.jndi.InitialContextFactory;
import org.eclipse.jetty.jndi.NamingContext;
import org.jspecify.annotations.Nullable;

/** A JNDI context that creates subcontexts as needed, and whose error for a missing name says how to fix it. */
@SuppressWarnings({"unchecked", "BanJNDI"})
final class BerthNamingContext extends NamingContext {
    private final String advice;

    private BerthNamingContext(@Nullable String name, @Nullable BerthNamingContext parent, String advice) {
        super(null, name, parent, new InitialContextFactory.DefaultParser());
        this.advice = advice;
    }

    private BerthNamingContext(BerthNamingContext original, Hashtable<String, Object> environment) {
        super(environment, original._name, original._parent, original._parser, original._bindings);
        advice = original.advice;
    }

    static BerthNamingContext root(String advice) throws NamingException {
        BerthNamingContext root = new BerthNamingContext(null, null, advice);
        BerthNamingContext comp = root.child("java:comp");
        comp.child("env");
        root.put("java:/comp", comp); // Tomcat's manual spells it this way.
        return root;
    }

    void put(String path, Object value) throws NamingException {
        Name name = _parser.parse(path);
        BerthNamingContext context = this;
        for (int i = 0; i < name.size() - 1; i++) {
            context = context.child(name.get(i));
        }
        String last = name.get(name.size() - 1);
        Binding existing = context._bindings.get(last);
        if (existing != null && existing.getObject() instanceof BerthNamingContext) {
            throw new NamingException("other names lie under it");
        }
        context._bindings.put(last, new Binding(last, value));
    }

    @Override
    public Context shallowCopy(Hashtable<String, Object> environment) {
        return new BerthNamingContext(this, environment);
    }

    /**
     * Detects a missing name before Jetty does, and throws only one exception for it. Misses are frequent, because
     * Spring looks up each of its properties in JNDI.
     */
    @Override
    public Object lookup(Name name) throws NamingException {
        Object found = this;
        for (int i = 0; i < name.size() && found instanceof BerthNamingContext context; i++) {
            Binding next = context._bindings.get(name.get(i));
            if (next != null) {
                found = next.getObject();
            } else if (!name.get(i).isEmpty()) {
                NameNotFoundException missing = new NameNotFoundException(name + " is not bound. " + advice);
                missing.setRemainingName(name.getSuffix(i));
                throw missing;
            }
        }
        return super.lookup(name);
    }

    private BerthNamingContext child(String name) throws NamingException {
        Binding binding =
                _bindings.computeIfAbsent(name, key -> new Binding(key, new BerthNamingContext(key, this, advice)));
        if (binding.getObject() instanceof BerthNamingContext child) {
            return child;
        }
        throw new NotContextException(name + " already holds a value");
    }
}
