package dev.berth.feature.naming;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?user=u&password=tiger123&ssl=true",
                "jdbc:h2:mem:shop;PASSWORD=tiger123;MODE=x",
                "jdbc:sqlserver://db;pwd={a;tiger123}",
                "jdbc:mysql://user:tiger123@db/shop",
                "jdbc:oracle:thin:scott/tiger123@db:1521/shop",
                "jdbc:odd://db/from-the-environment/tiger123",
            })
    void aSecretInAUrlIsHiddenHoweverItIsQuoted(String url) {
        Secrets secrets = new Secrets(url, new Properties(), url.contains("odd") ? List.of("tiger123") : List.of());

        Throwable hidden = secrets.hiddenIn(new SQLException("bad " + url, new IOException("db refuses TIGER123")));

        assertThat(hidden)
                .hasMessage("bad ***; caused by java.io.IOException: db refuses ***")
                .hasNoCause();
    }

    @Test
    void aPasswordIsHiddenWhenEscapedAndTheStateIsKept() {
        Properties properties = new Properties();
        properties.setProperty("user", "shop");
        properties.setProperty("password", "lion\"tiger bear");
        var failure = new SQLException("shop sent \"lion\"\"tiger bear\" or lion%22tiger+bear", "28000", 7);

        SQLException hidden = new Secrets("jdbc:x:y", properties, List.of()).hiddenIn(failure);

        assertThat(hidden.getMessage()).startsWith("shop sent").doesNotContain("lion", "tiger", "bear");
        assertThat(hidden.getSQLState()).isEqualTo("28000");
        assertThat(hidden.getErrorCode()).isEqualTo(7);
    }
}
