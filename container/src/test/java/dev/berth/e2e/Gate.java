package dev.berth.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A place in an app's code where it waits until the test lets it go on. */
public final class Gate {
    private final Berth berth;
    private final Path folder;

    public Gate(Berth berth) throws IOException {
        this.berth = berth;
        this.folder = Files.createTempDirectory(berth.home, "gate");
    }

    /** The statements to put into the app. They append, since to write a file is a claim. */
    public String code() {
        return """
                Files.writeString(Path.of("%1$s/reached"), "", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                while (!Files.exists(Path.of("%1$s/open"))) Thread.sleep(10);
                """.formatted(folder);
    }

    public void awaitReached() {
        berth.await(() -> assertThat(folder.resolve("reached")).exists());
    }

    public void open() throws IOException {
        Files.writeString(folder.resolve("open"), "");
    }
}
