package dev.berth.login;

import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import javax.security.auth.Subject;
import org.eclipse.jetty.security.DefaultIdentityService;
import org.eclipse.jetty.security.IdentityService;
import org.eclipse.jetty.security.LoginService;
import org.eclipse.jetty.security.NamePrincipal;
import org.eclipse.jetty.security.SecurityHandler;
import org.eclipse.jetty.security.UserIdentity;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Session;
import org.jspecify.annotations.Nullable;

/** One generation's view of the users, under whatever realm name the app declares. */
final class Realm implements LoginService {
    private final Users users;
    private final SecurityHandler security;
    private IdentityService identities = new DefaultIdentityService();

    Realm(Users users, SecurityHandler security) {
        this.users = users;
        this.security = security;
    }

    /** Jetty puts this between quotes in a header. */
    @Override
    public String getName() {
        return String.valueOf(security.getRealmName()).replaceAll("[\"\\\\]", "\\\\$0");
    }

    @Override
    public @Nullable UserIdentity login(
            @Nullable String name, @Nullable Object credentials, Request request, Function<Boolean, Session> session) {
        if (name == null || !(credentials instanceof String password)) {
            return null;
        }
        return users.authenticate(name, password).map(this::identity).orElse(null);
    }

    /** A login that an HTTP session remembers ends when the user is removed or the roles change. */
    @Override
    public boolean validate(UserIdentity identity) {
        User user = users.named(identity.getUserPrincipal().getName());
        return user != null && Set.copyOf(user.roles()).equals(Set.copyOf(Arrays.asList(identity.getRoles())));
    }

    @Override
    public IdentityService getIdentityService() {
        return identities;
    }

    @Override
    public void setIdentityService(IdentityService identities) {
        this.identities = identities;
    }

    @Override
    public void logout(UserIdentity identity) {}

    private UserIdentity identity(User user) {
        NamePrincipal principal = new NamePrincipal(user.name());
        Subject subject = new Subject(true, Set.of(principal), Set.of(), Set.of());
        return identities.newUserIdentity(subject, principal, user.roles().toArray(String[]::new));
    }
}
