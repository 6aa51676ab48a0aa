package dev.berth.feature.login;

import static org.eclipse.jetty.security.authentication.SessionAuthentication.AUTHENTICATED_ATTRIBUTE;

import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import javax.security.auth.Subject;
import org.eclipse.jetty.security.AuthenticationState;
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
    /** The session attribute that holds the fingerprint of the login's password. This name is in stored sessions. */
    private static final String FINGERPRINT = "dev.berth.login.fingerprint";

    private final Users users;
    private final SecurityHandler security;
    private IdentityService identities = new DefaultIdentityService();

    Realm(Users users, SecurityHandler security) {
        this.users = users;
        this.security = security;
    }

    /** Escapes the name, because Jetty puts it between quotes in the WWW-Authenticate header. */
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

    /** Records which password a new login was made with, for {@link #endLoginIfPasswordChanged}. */
    void recordFingerprint(Session session, UserIdentity identity) {
        identity.getSubject()
                .getPublicCredentials(String.class)
                .forEach(fingerprint -> session.setAttribute(FINGERPRINT, fingerprint));
    }

    /**
     * Ends the session's login if its user has been removed or given a new password. A login that was stored without a
     * fingerprint stays valid, and gets one, if the password also predates fingerprints.
     */
    void endLoginIfPasswordChanged(Request request) {
        Session session = request.getSession(false);
        if (session == null
                || !session.isValid()
                || !(session.getAttribute(AUTHENTICATED_ATTRIBUTE) instanceof AuthenticationState.Succeeded login)) {
            return;
        }
        User user = users.named(login.getUserPrincipal().getName());
        Object recorded = session.getAttribute(FINGERPRINT);
        if (user != null && recorded == null && user.password().predatesFingerprints()) {
            session.setAttribute(FINGERPRINT, user.password().fingerprint());
        } else if (user == null || !user.password().fingerprint().equals(recorded)) {
            session.removeAttribute(AUTHENTICATED_ATTRIBUTE);
        }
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
        Subject subject =
                new Subject(true, Set.of(principal), Set.of(user.password().fingerprint()), Set.of());
        return identities.newUserIdentity(subject, principal, user.roles().toArray(String[]::new));
    }
}
