package dev.berth.feature.javax;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.core.loading.ClassScan;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.Draft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;

/** Converts an app that is written for javax.servlet, while Berth's copy of it is still a {@link Draft}. */
public final class JavaxFeature implements Feature {
    private static final String MARK = "WEB-INF/converted-from-javax";
    private static final Setting<String> CONVERT = Setting.choice("convert-javax", "auto", "always", "never");

    @Override
    public List<Setting<?>> appSettings() {
        return List.of(CONVERT);
    }

    @Override
    public void stage(Draft draft) throws IOException, Refusal {
        refuseSingleThreadModel(draft.ownClasses());
        String convert = draft.appSettings().get(CONVERT);
        if (convert.equals("always") || (convert.equals("auto") && DialectDetector.of(draft) == Dialect.JAVAX)) {
            draft.notes()
                    .add(draft.name()
                            + " is written for javax.servlet, so Berth's copy is converted to jakarta.servlet.");
            NavigableMap<String, String> converted =
                    new JakartaConversion(draft.blobs(), draft.scratch()).of(draft.files());
            draft.files().clear();
            draft.files().putAll(converted);
            markAsConverted(draft);
            return;
        }
        Dialect.JAVAX
                .componentIn(draft.ownClasses())
                .ifPresent(
                        name -> draft.notes()
                                .add(
                                        name + " is written for javax.servlet and will not run, since the app"
                                                + " counts as a jakarta app. Port the class, or set convert-javax=always for this app."));
    }

    /** The servers of that era read a form as ISO-8859-1, and so did the pages that such apps make. */
    @Override
    public Hooks attach(NewGeneration generation) {
        if (Files.exists(generation.staged().resolve(MARK))) {
            generation.context().acceptLatin1Forms();
        }
        return Hooks.NONE;
    }

    private static void markAsConverted(Draft draft) throws IOException {
        if (!draft.files().containsKey("WEB-INF/")) {
            return;
        }
        Path empty = Files.createFile(draft.scratch());
        draft.files().put(MARK, draft.blobs().put(empty));
        Files.delete(empty);
    }

    private static void refuseSingleThreadModel(ClassScan ownClasses) throws Refusal {
        List<String> servlets = ownClasses.bySupertype().get("javax.servlet.SingleThreadModel");
        if (servlets != null) {
            throw new Refusal(
                    AppLayout.CLASSES + servlets.get(0).replace('.', '/')
                            + ".class implements javax.servlet.SingleThreadModel, which jakarta.servlet no longer has.",
                    "Make the servlet thread-safe and remove that interface; conversion cannot do so.");
        }
    }
}
