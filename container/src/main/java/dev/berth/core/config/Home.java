package dev.berth.core.config;

import java.nio.file.Path;

/** The folder that holds everything of one Berth. None of its parts has to exist. */
public record Home(Path root) {
    public Home {
        root = root.toAbsolutePath().normalize();
    }

    public Path deploy() {
        return root.resolve("deploy");
    }

    public Path lib() {
        return root.resolve("lib");
    }

    public Path conf() {
        return root.resolve("conf");
    }

    /** What must last. */
    public Path data() {
        return root.resolve("data");
    }

    /** What is safe to delete while Berth is stopped. */
    public Path work() {
        return root.resolve("work");
    }

    public Path settings() {
        return conf().resolve("berth.properties");
    }

    public Path appSettings(String app) {
        return conf().resolve("apps").resolve(app + ".properties");
    }
}
