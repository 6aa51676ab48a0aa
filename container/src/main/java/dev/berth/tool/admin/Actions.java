package dev.berth.tool.admin;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.config.Words;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.Deployed;
import dev.berth.core.deploy.Upload;
import dev.berth.core.history.HistoryEntry;
import dev.berth.core.history.Traffic;
import dev.berth.tool.admin.Reports.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests that change an app. Each returns once its outcome is known. */
record Actions(Container container, Path uploads, long uploadLimit) {
    private static final long PATCH_LIMIT = 16 << 20;
    private static final int LONGEST_FILE_NAME = 255;

    Outcome deploy(String name, AdminRequest call) throws Refusal, IOException {
        String app = AppName.withoutVersion(name);
        Duration watch = watchTime(call.optionalParameter("watch"));
        String file = call.optionalParameter("file");
        if (file.length() > LONGEST_FILE_NAME) {
            throw new Rejection(400, "The parameter file is longer than " + LONGEST_FILE_NAME + " characters.", "");
        }
        Path war = Files.createTempFile(Files.createDirectories(uploads), "", ".war");
        try {
            receiveWar(call, war);
            Deployed deployed = container.deploy(app, new Upload(war, file.isEmpty() ? name + ".war" : file, watch));
            List<String> notes = new ArrayList<>();
            deployed.setAside().forEach(path -> notes.add("The previous drop is kept as " + path));
            if (deployed.app().state().equals("stopped")) {
                notes.add("This version is its drop now, and is first tried when it starts.");
            }
            if (deployed.watched() != null) {
                notes.add(
                        watch == null
                                ? "It is watched for " + Words.time(deployed.watched())
                                        + ", and is rolled back if it fails."
                                : watchReport(deployed.app(), watch));
            }
            return outcome(deployed.app(), notes);
        } finally {
            Files.deleteIfExists(war);
        }
    }

    Outcome undeploy(String app) throws Refusal {
        boolean wasRefused =
                container.troubles().stream().anyMatch(each -> each.subject().equals(app));
        container.undeploy(app);
        if (wasRefused) {
            return new Outcome(app, AppName.path(app), null, "The refusal of " + app + " is cleared", List.of());
        }
        List<String> notes =
                List.of("Its drop is kept in data/" + app + "/drops/, and berth history shows its releases.");
        return new Outcome(app, AppName.path(app), null, app + " undeployed", notes);
    }

    Outcome reload(String app) throws Refusal {
        return withRefusal(container.reload(app));
    }

    Outcome rollback(String app, String to) throws Refusal {
        if (!to.matches("\\d{0,9}")) {
            throw new Rejection(400, "The parameter to must be the number of a release.", "berth history lists them.");
        }
        List<HistoryEntry> release = container.rollback(app, to.isEmpty() ? null : Integer.valueOf(to));
        AppStatus status = container.app(app);
        List<String> notes = new ArrayList<>();
        notes.add("It returns to "
                + (release.isEmpty()
                        ? "a release that is older than its history"
                        : release.get(0).describeRelease()) + ".");
        long errors = release.stream().mapToLong(HistoryEntry::errors).sum();
        if (errors > 0) {
            boolean wasFailing =
                    release.stream().anyMatch(entry -> entry.outcome().equals("failing"));
            notes.add((wasFailing ? "It was failing when it served before: " : "When it served before, ")
                    + errorsOf(
                            errors,
                            release.stream().mapToLong(HistoryEntry::requests).sum()) + ".");
        }
        if (status.rolledBack()) {
            notes.add("That holds until the drop changes.");
        }
        return outcome(status, notes);
    }

    Outcome stop(String app) throws Refusal {
        return outcome(container.stop(app), List.of());
    }

    Outcome start(String app) throws Refusal {
        return withRefusal(container.start(app));
    }

    Outcome patch(String app, AdminRequest call) throws Refusal, IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        call.copyBody(body, PATCH_LIMIT, "Deploy a new version instead.");
        Patch patch = Patch.ofJson(app, body.toByteArray());
        container.patch(app, patch::applyTo);
        return patch.outcome();
    }

    private void receiveWar(AdminRequest call, Path war) throws Refusal {
        String expected = call.optionalParameter("sha256");
        MessageDigest digest = Sha256.newDigest();
        try (OutputStream file = new DigestOutputStream(Files.newOutputStream(war), digest)) {
            call.copyBody(file, uploadLimit, "Raise max-upload.");
        } catch (IOException e) {
            throw new Refusal("The upload cannot be stored: " + e.getMessage() + ".", "Make room in work/.");
        }
        String actual = HexFormat.of().formatHex(digest.digest());
        if (!expected.isEmpty() && !expected.equalsIgnoreCase(actual)) {
            throw new Rejection(400, "The WAR's SHA-256 is " + actual + ", not " + expected + ".", "Nothing changed.");
        }
    }

    private static @Nullable Duration watchTime(String parameter) throws Rejection {
        try {
            return parameter.isEmpty() ? null : Upload.WATCH.parser().apply(parameter);
        } catch (IllegalArgumentException e) {
            throw new Rejection(400, "The time to watch must be " + Upload.WATCH.expected() + ".", "");
        }
    }

    private static String watchReport(AppStatus app, Duration watch) {
        Traffic traffic = app.traffic();
        String watched = "It was watched for " + Words.time(watch);
        if (traffic == null || traffic.requests() == 0) {
            return watched + ", but had no request to be judged by.";
        }
        return watched + ": " + errorsOf(traffic.errors(), traffic.requests())
                + (traffic.mostlyErrors() ? ", which is not clearly worse than before." : ".");
    }

    private static String errorsOf(long errors, long requests) {
        return Words.countOf(errors, requests, "request") + " ended with a 5xx";
    }

    private static Outcome withRefusal(AppStatus app) {
        return outcome(
                app,
                app.problem() == null ? List.of() : List.of("The latest version is still refused. " + app.problem()));
    }

    private static Outcome outcome(AppStatus app, List<String> notes) {
        String build = app.build().toString();
        String message = app.generation() == null
                ? app.name() + " is " + app.state()
                        + (app.state().equals("stopped") ? ", and answers 503 until berth start" : "")
                : app.name() + "#" + app.generation() + " serving " + app.path()
                        + (build.isEmpty() ? "" : ", version " + build);
        return new Outcome(app.name(), app.path(), app.generation(), message, notes);
    }
}
