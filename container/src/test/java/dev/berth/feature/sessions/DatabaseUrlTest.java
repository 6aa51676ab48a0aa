package dev.berth.feature.sessions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Refusal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {
    @Test
    void theAddressIsKeptApartFromTheParameters() throws Refusal {
        DatabaseUrl url =
                DatabaseUrl.parse("jdbc:postgresql://db1:5432,[::1]:65535/shop?user=a&password=hu%26sh;=?&ssl");

        assertThat(url).hasToString("jdbc:postgresql://db1:5432,[::1]:65535/shop");
        assertThat(url.parameters()).isEqualTo(Map.of("user", "a", "password", "hu&sh;=?", "ssl", ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://db/shop?password=hush",
                "jdbc:mysql://db/shop?password=hush",
                "jdbc:postgresql://user:hush@db/shop",
                "jdbc:postgresql://db?password=hush",
                "jdbc:postgresql://db:99999/shop?password=hush",
                "jdbc:postgresql://db/shop/more?password=hush",
                "jdbc:postgresql://db/shop&password=hush",
                "jdbc:postgresql://db/shop;password=hush",
                "jdbc:postgresql://db/shop?user=a;password=hush",
                "jdbc:postgresql://db/shop?user=a?password=hush",
                "jdbc:postgresql://db/shop?password=hush%",
            })
    void aMistakeIsRefusedWithoutThePassword(String url) {
        assertThatThrownBy(() -> DatabaseUrl.parse(url))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("session-database is no PostgreSQL JDBC URL")
                .hasMessageNotContaining("hush");
    }
}
