package dev.berth;

import dev.berth.core.extension.Feature;
import dev.berth.feature.claims.ClaimsFeature;
import dev.berth.feature.content.ContentFeature;
import dev.berth.feature.files.FilesFeature;
import dev.berth.feature.health.HealthFeature;
import dev.berth.feature.javax.JavaxFeature;
import dev.berth.feature.jsp.JspFeature;
import dev.berth.feature.leaks.LeaksFeature;
import dev.berth.feature.logging.LoggingFeature;
import dev.berth.feature.login.LoginFeature;
import dev.berth.feature.naming.NamingFeature;
import dev.berth.feature.network.NetworkFeature;
import dev.berth.feature.releases.ReleasesFeature;
import dev.berth.feature.sessions.SessionsFeature;
import dev.berth.feature.tomcat.TomcatFeature;
import dev.berth.feature.websocket.WebSocketFeature;
import java.util.List;

/** Every feature, in the order in which the core calls them. Nothing else in Berth names one. */
public final class Features {
    private Features() {}

    public static List<Feature> all() {
        return List.of(
                new JavaxFeature(),
                new ClaimsFeature(),
                new FilesFeature(),
                new LoggingFeature(),
                new NamingFeature(),
                new WebSocketFeature(),
                new JspFeature(),
                new ContentFeature(),
                new SessionsFeature(),
                new LoginFeature(),
                new TomcatFeature(),
                new HealthFeature(),
                new ReleasesFeature(),
                new NetworkFeature(),
                new LeaksFeature());
    }
}
