package dev.berth.feature.javax;

import dev.berth.core.config.Refusal;
import dev.berth.core.config.Setting;
import dev.berth.core.extension.Feature;
import dev.berth.core.loading.ClassScan;
import dev.berth.core.snapshot.AppLayout;
import dev.berth.core.snapshot.Draft;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;

/** Converts an app that is written for javax.servlet, while Berth's copy of it is still a {@link Draft}. */
public final class JavaxFeature implements Feature {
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
