package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.tool.admin.Tokens.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensTest {
    private static final String VERSION_1 = "3f9a0c5e7b1d48260a9c4e1f7d3b5a6880c2e4f6a1b3d5970e2c4a6f8b1d3579";

    @TempDir
    Path folder;

    @Test
    void eachHomeGetsTokensOfItsOwnAndKeepsThem() throws Refusal {
        Home one = new Home(folder.resolve("one"));
        Tokens other = new Tokens(new Home(folder.resolve("other")));
        String token = AdminFiles.readOrCreateToken(AdminFiles.token(one));

        assertThat(token).matches("[0-9a-f]{64}");
        assertThat(new Tokens(one).roleOf(token)).contains(Role.OWNER);
        assertThat(other.roleOf(token)).isEmpty();
    }

    @Test
    void aVersion1FileOpensAndIsMadePrivate() throws IOException, Refusal {
        Path file = write("token", VERSION_1 + "\r\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(new Tokens(new Home(folder)).roleOf(VERSION_1)).contains(Role.OWNER);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void anEmptyShortOrSharedTokenIsRefused() throws IOException {
        for (String weak : new String[] {"", "hunter2"}) {
            write("token", weak);
            assertThatThrownBy(() -> new Tokens(new Home(folder)))
                    .hasMessageContaining("holds no token")
                    .hasMessageNotContaining("hunter2");
        }
        write("token", VERSION_1);
        write("metrics-token", VERSION_1);
        assertThatThrownBy(() -> new Tokens(new Home(folder))).hasMessageContaining("holds the admin token");
    }

    @Test
    void aTicketExpiresAndIsConsumedOnce() throws Refusal {
        Tokens tokens = new Tokens(new Home(folder));
        String fresh = tokens.issue(Role.TICKET, Duration.ofHours(1));

        assertThat(tokens.roleOf(tokens.issue(Role.TICKET, Duration.ZERO))).isEmpty();
        assertThat(tokens.roleOf(fresh)).contains(Role.TICKET);
        assertThat(tokens.consume(fresh)).isTrue();
        assertThat(tokens.consume(fresh)).isFalse();
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(
                Files.createDirectories(folder.resolve("data/.admin")).resolve(name), text);
    }
}
