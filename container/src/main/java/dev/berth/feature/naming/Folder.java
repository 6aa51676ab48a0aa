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

/** A JNDI context that makes its subcontexts as needed, and says what to do about a missing name. */
@SuppressWarnings({"unchecked", "BanJNDI"})
final class Folder extends NamingContext {
    private final String advice;

    private Folder(@Nullable String name, @Nullable Folder parent, String advice) {
        super(null, name, parent, new InitialContextFactory.DefaultParser());
        this.advice = advice;
    }

    private Folder(Folder original, Hashtable<String, Object> environment) {
        super(environment, original._name, original._parent, original._parser, original._bindings);
        advice = original.advice;
    }

    static Folder root(String advice) throws NamingException {
        Folder root = new Folder(null, null, advice);
        Folder comp = root.child("java:comp");
        comp.child("env");
        root.put("java:/comp", comp); // The spelling of Tomcat's manual.
        return root;
    }

    void put(String path, Object value) throws NamingException {
        Name name = _parser.parse(path);
        Folder folder = this;
        for (int i = 0; i < name.size() - 1; i++) {
            folder = folder.child(name.get(i));
        }
        String last = name.get(name.size() - 1);
        if (folder._bindings.get(last) != null && folder._bindings.get(last).getObject() instanceof Folder) {
            throw new NamingException("other names lie under it");
        }
        folder._bindings.put(last, new Binding(last, value));
    }

    @Override
    public Context shallowCopy(Hashtable<String, Object> environment) {
        return new Folder(this, environment);
    }

    /** Spring asks JNDI for each of its properties, so a miss is found here, for the price of one exception. */
    @Override
    public Object lookup(Name name) throws NamingException {
        Object at = this;
        for (int i = 0; i < name.size() && at instanceof Folder folder; i++) {
            Binding next = folder._bindings.get(name.get(i));
            if (next != null) {
                at = next.getObject();
            } else if (!name.get(i).isEmpty()) {
                NameNotFoundException missing = new NameNotFoundException(name + " is not bound. " + advice);
                missing.setRemainingName(name.getSuffix(i));
                throw missing;
            }
        }
        return super.lookup(name);
    }

    private Folder child(String name) throws NamingException {
        Binding binding = _bindings.computeIfAbsent(name, key -> new Binding(key, new Folder(key, this, advice)));
        if (binding.getObject() instanceof Folder child) {
            return child;
        }
        throw new NotContextException(name + " already holds a value");
    }
}
