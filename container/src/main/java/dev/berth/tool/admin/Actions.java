package dev.berth.tool.admin;

import dev.berth.core.config.AppName;
import dev.berth.core.config.Refusal;
import dev.berth.core.config.Sha256;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Container;
import dev.berth.core.deploy.Deployed;
import dev.berth.tool.admin.Reports.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;

/** The requests that change an app. Each returns once its outcome is known. */
record Actions(Container container, Path uploads, long uploadLimit) {
    private static final long PATCH_LIMIT = 16 << 20;

    Outcome deploy(String name, AdminRequest call) throws Refusal, IOException {
        String app = AppName.withoutVersion(name);
        Path war = Files.createTempFile(Files.createDirectories(uploads), "", ".war");
        try {
            receiveWar(call, war);
            Deployed deployed = container.deploy(app, war);
            return servingOutcome(
                    deployed.app(),
                    deployed.setAside().stream()
                            .map(path -> "The previous drop is kept as " + path)
                            .toList());
        } finally {
            Files.deleteIfExists(war);
        }
    }

    Outcome undeploy(String app) throws Refusal {
        container.undeploy(app);
        List<String> notes = List.of("Its drop is kept in data/" + app + "/drops/.");
        return new Outcome(app, AppName.path(app), null, app + " undeployed", notes);
    }

    Outcome reload(String app) throws Refusal {
        return servingOutcome(container.reload(app), List.of());
    }

    Outcome rollback(String app) throws Refusal {
        return servingOutcome(
                container.rollback(app), List.of("The previous good snapshot serves until the drop changes."));
    }

    Outcome patch(String app, AdminRequest call) throws Refusal, IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        call.copyBody(body, PATCH_LIMIT, "Deploy a new version instead.");
        Patch patch = new Patch(app, body.toByteArray());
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

    private static Outcome servingOutcome(AppStatus app, List<String> notes) {
        String message = app.name() + "#" + app.generation() + " serving " + app.path();
        return new Outcome(app.name(), app.path(), app.generation(), message, notes);
    }
}
