package dev.berth.tool.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.config.Settings;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.KnownSettings;
import dev.berth.core.extension.Feature;
import dev.berth.feature.network.NetworkFeature;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminServerIT {
    @TempDir
    Path home;

    @Test
    void aPortInUseIsOneLine() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> open(Map.of("admin-port", "" + taken.getLocalPort())))
                    .hasMessageEndingWith("with --admin-port.");
        }
    }

    @Test
    void theAdminPortStaysOnLoopbackWithoutTls() throws Exception {
        assertThatThrownBy(() -> open(Map.of("admin-host", "0.0.0.0")))
                .hasMessageContaining("may not leave loopback without TLS");
        assertThatThrownBy(() -> open(Map.of("admin-host", "0.0.0.0", "admin-tls", "true")))
                .hasMessageContaining("tls-store");
        // An address for documentation, which no machine has: it passes the rule, and the test opens nothing outward.
        assertThatThrownBy(() -> open(Map.of("admin-host", "192.0.2.1", "admin-behind-proxy", "true")))
                .hasMessageContaining("on 192.0.2.1 cannot be opened");
        assertThat(open(Map.of())).hasScheme("http").hasHost("127.0.0.1");
    }

    private URI open(Map<String, String> chosen) throws Refusal {
        List<Feature> features = List.of(new NetworkFeature());
        List<Setting<?>> known = new ArrayList<>(KnownSettings.ofServer(features));
        known.addAll(AdminSettings.SERVER);
        Map<String, String> flags = new HashMap<>(Map.of("port", "0", "admin-port", "0"));
        flags.putAll(chosen);
        Settings settings = Settings.ofServer(new Home(home), known, flags, Map.of());
        try (Container container = new Container(new Home(home), settings, features);
                AdminServer admin = AdminServer.open(container, new Home(home), settings)) {
            admin.start();
            return admin.uri();
        }
    }
}
