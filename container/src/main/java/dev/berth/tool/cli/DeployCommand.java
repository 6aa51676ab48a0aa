package dev.berth.tool.cli;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.Upload;
import dev.berth.core.watch.DropFolder;
import dev.berth.tool.admin.Reports.Outcome;
import dev.berth.tool.admin.Reports.Status;
import dev.berth.tool.cli.ApiClient.ApiResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/**
 * Uploads a WAR. A directory is packed and a URL is downloaded here first, so the server needs no access to this user's
 * files and never fetches a URL.
 */
@Command(
        name = "deploy",
        description = {
            "Deploy a WAR, a directory or a URL, and wait until it serves.",
            "A refused version leaves the previous drop in place."
        })
final class DeployCommand extends ActionCommand {
    @Parameters(paramLabel = "FILE|DIR|URL", description = "A WAR, an unpacked one, or a WAR's http(s) URL.")
    private String source = "";

    @Option(names = "--name", paramLabel = "NAME", description = "The app's name. Default: the source's, less .war.")
    private @Nullable String name;

    @Option(names = "--sha256", paramLabel = "HEX", description = "Refuse a WAR with any other SHA-256.")
    private @Nullable String sha256;

    @Option(
            names = "--watch",
            paramLabel = "TIME",
            description = "Wait this long, such as 60s. If the release fails meanwhile, roll it back and exit with 1.")
    private @Nullable String watch;

    @Override
    ApiResponse<Outcome> request(ApiClient api) throws Refusal, IOException {
        URI url = source.matches("(?i)https?://.*") ? url() : null;
        Path local = Path.of(url == null ? source : "").toAbsolutePath().normalize();
        boolean directory = url == null && Files.isDirectory(local);
        if (sha256 != null && (directory || !sha256.matches("\\p{XDigit}{64}"))) {
            throw new ParameterException(commandLine(), "--sha256 takes 64 hexadecimal digits, for a WAR or a URL");
        }
        checkWatchTime();
        if (source.isEmpty() || !(url != null || directory || Files.isRegularFile(local))) {
            throw new Refusal("There is no file or directory " + source + ".", "");
        }
        String file = url == null
                ? Objects.toString(local.getFileName(), "")
                : url.getPath().replaceFirst(".*/", "");
        String app = appName(file);
        // This request also detects a wrong token before anything large is sent.
        long limit = api.get(Status.class, "status").report().uploadLimit();
        if (url == null && !directory) {
            return upload(api, app, file, local, limit);
        }
        Path war = Files.createTempFile("berth", ".war");
        war.toFile().deleteOnExit();
        if (url == null) {
            // The local settings decide whether links are followed, so that a remote server cannot choose which of this
            // machine's files it receives.
            WarPacker.pack(local, server.home.get().appSettings(app), war);
        } else {
            Download.fetch(url, war, limit);
        }
        return upload(api, app, file, war, limit);
    }

    private void checkWatchTime() {
        try {
            var unused = Upload.WATCH.parser().apply(Objects.requireNonNullElse(watch, Upload.WATCH.byDefault()));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(commandLine(), "--watch takes " + Upload.WATCH.expected());
        }
    }

    private URI url() {
        try {
            URI url = URI.create(source.replace(" ", "%20"));
            if (url.getRawAuthority() != null) {
                return url;
            }
        } catch (IllegalArgumentException malformed) {
            // The exception is dropped, because its message would show any password in the URL.
        }
        throw new ParameterException(commandLine(), "The URL is malformed");
    }

    private String appName(String fileName) throws Refusal {
        if (name == null && fileName.isEmpty()) {
            throw new ParameterException(commandLine(), "The source has no name, so give one with --name");
        }
        String app = AppName.ofFile(name == null ? fileName : name);
        DropFolder.checkName(app);
        return app;
    }

    private ApiResponse<Outcome> upload(ApiClient api, String app, String file, Path war, long limit)
            throws Refusal, IOException {
        long size = Files.size(war);
        if (size > limit) {
            throw Download.tooLarge(limit);
        }
        String waiting = "Waiting for it to start" + (watch == null ? "" : ", and then watching it for " + watch);
        try (InputStream body = new Progress(Files.newInputStream(war), "Sending " + app, size, waiting)) {
            return api.send(
                    Outcome.class,
                    body,
                    size,
                    "deploy",
                    "app",
                    app,
                    "sha256",
                    Objects.toString(sha256, ""),
                    "file",
                    file,
                    "watch",
                    Objects.toString(watch, ""));
        }
    }
}
