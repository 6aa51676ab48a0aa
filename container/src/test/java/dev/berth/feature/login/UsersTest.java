package dev.berth.feature.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsersTest {
    /** Of the password "wonder", from Python's hashlib. */
    static final String WONDER =
            "pbkdf2-sha256$1000$MDEyMzQ1Njc4OWFiY2RlZg$w6AarJMvHAeQVseriz66kMu8vFPmyWQO6SP6uw0s/qg";
    /** Of "pässwörd". */
    static final String UMLAUTS =
            "pbkdf2-sha256$1000$MDEyMzQ1Njc4OWFiY2RlZg$Kfxd4gVEVJAUWyEM9/KuB1B0aQFq+qVyrFi44QnyZ4k";

    private UsersFile file;
    private Users users;

    @BeforeEach
    void open(@TempDir Path home) {
        file = new UsersFile(new Home(home));
        users = new Users(file);
    }

    @Test
    void aVersionOneFileOpens() throws Exception {
        write("# the shop's staff\r\nberth-users 1\r\n\r\nalice:" + WONDER + ":admin, staff\r\njörg:" + UMLAUTS
                + ":\r\n");

        assertThat(users.authenticate("alice", "wonder").map(User::roles)).contains(List.of("admin", "staff"));
        assertThat(users.authenticate("jörg", "pässwörd").map(User::roles)).contains(List.of());
        assertThat(users.authenticate("alice", "Wonder")).isEmpty();
        assertThat(users.authenticate("alice", "")).isEmpty();
        assertThat(users.authenticate("alice", WONDER)).isEmpty();
    }

    @Test
    void aLaterVersionAdmitsNobodyAndIsNotOverwritten() throws Exception {
        String later = "berth-users 2\nalice:" + WONDER + ":admin\n";
        write(later);

        assertThat(users.authenticate("alice", "wonder")).isEmpty();
        assertThatThrownBy(() -> file.remove("alice")).hasMessageContaining("berth-users 1");
        assertThat(file.path()).hasContent(later);
    }

    @Test
    void aFaultyLineLocksOutItsUserAloneAndIsNotQuoted() throws Exception {
        write("berth-users 1\nbob:hunter2:admin\nalice:%1$s:\ntwice:%1$s:\ntwice:%1$s:admin\n".formatted(WONDER));
        List<String> faults = new ArrayList<>();

        assertThat(file.roles(faults::add)).containsOnlyKeys("alice");
        assertThat(faults).hasSize(2).noneMatch(fault -> fault.contains("hunter2"));
        assertThat(faults.get(0)).startsWith("Line 2 ");
    }

    @Test
    void aChangeHoldsAtOnceEvenForAPasswordThatHasMatched() throws Exception {
        assertThat(users.authenticate("alice", "wonder")).isEmpty();
        write("berth-users 1\nalice:" + WONDER + ":a\n");
        assertThat(users.authenticate("alice", "wonder")).isPresent();
        write("berth-users 1\nalice:" + UMLAUTS + ":a,b\n");
        assertThat(users.authenticate("alice", "wonder")).isEmpty();
        Files.delete(file.path());
        assertThat(users.authenticate("alice", "pässwörd")).isEmpty();
    }

    /** Twenty thousand slow hashes would take hours. */
    @Test
    @Timeout(300)
    void anAddedUserHasASlowHashThatIsPaidOnce() throws Exception {
        file.add("alice", "wonder", List.of("staff"), false);

        assertThat(file.path())
                .content()
                .contains("alice:pbkdf2-sha256$600000$")
                .doesNotContain("wonder");
        assertThat(Files.getPosixFilePermissions(file.path())).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        for (int i = 0; i < 20_000 && !Thread.currentThread().isInterrupted(); i++) {
            assertThat(users.authenticate("alice", "wonder")).isPresent();
        }
    }

    @Test
    void anEditKeepsRemarksOtherUsersRolesAndPermissions() throws Exception {
        write("berth-users 1\n# remark\nalice:%1$s:admin\nbob:%1$s:\ncarol:%1$s:\n".formatted(WONDER));
        var shared = PosixFilePermissions.fromString("rw-r-----");
        Files.setPosixFilePermissions(file.path(), shared);

        assertThatThrownBy(() -> file.add("alice", "new", List.of(), false)).hasMessageContaining("--replace");
        file.add("alice", "new", List.of(), true);
        file.remove("bob");

        assertThat(file.roles(fault -> {})).isEqualTo(Map.of("alice", List.of("admin"), "carol", List.of()));
        assertThat(file.path()).content().contains("# remark").containsOnlyOnce(WONDER);
        assertThat(Files.getPosixFilePermissions(file.path())).isEqualTo(shared);
        assertThatThrownBy(() -> file.remove("bob")).hasMessageStartingWith("bob is no user.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a:b", "a\nb", "#a", " a", "a ", "a\u2028b"})
    void aNameThatTheFileCannotCarryIsRefused(String name) {
        assertThatThrownBy(() -> file.add(name, "x", List.of(), false)).isInstanceOf(Refusal.class);
        assertThat(file.path()).doesNotExist();
    }

    @Test
    void anEmptyPasswordOrARoleWithALineBreakIsRefused() {
        assertThatThrownBy(() -> file.add("a", "", List.of(), false)).hasMessageContaining("empty");
        assertThatThrownBy(() -> file.add("a", "x", List.of("a\nb"), false)).hasMessageContaining("cannot be a role");
    }

    private void write(String text) throws IOException {
        Files.createDirectories(file.path().getParent());
        Files.writeString(file.path(), text);
    }
}
