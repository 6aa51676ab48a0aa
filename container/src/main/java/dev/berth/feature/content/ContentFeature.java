package dev.berth.feature.content;

import dev.berth.core.config.Home;
import dev.berth.core.config.Settings;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.routing.WebServer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Gives each generation the servlet named {@code default}. */
public final class ContentFeature implements Feature {
    /** Tomcat knows some thousand media types, and Jetty a fifth as many. */
    @Override
    public void open(Home home, Settings settings, WebServer web) throws IOException {
        Properties types = new Properties();
        try (InputStream in =
                getClass().getResourceAsStream("/org/apache/catalina/startup/MimeTypeMappings.properties")) {
            types.load(in);
        }
        types.putIfAbsent("webmanifest", "application/manifest+json");
        types.forEach(
                (extension, type) -> web.jetty().getMimeTypes().addMimeMapping((String) extension, (String) type));
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        generation.context().setFileServlet(StaticFileServlet.class);
        return Hooks.NONE;
    }
}
