package dev.berth.tool.dev;

import dev.berth.core.config.Home;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.AppStatus;
import dev.berth.core.deploy.Container;
import dev.berth.core.loading.AppLoader;
import dev.berth.core.verdict.LoaderNode;
import dev.berth.tool.admin.Patch;
import dev.berth.tool.dev.build.FileContent;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings the app in the container up to date with its files, by the cheapest step that is right. */
final class ServedApp {
    private static final int MOST_NAMES = 3;

    private final Container container;
    private final String name;
    private final DropWriter drop;

    /** What serves, patches included. The drop gets those only with the next generation. */
    private Map<String, FileContent> serving = Map.of();

    /** Why the next step must be a new generation, if it must. */
    private @Nullable String reasonToRenew = "berth dev has begun";

    private @Nullable Integer patchedGeneration;

    /** @param kind such as "patched" */
    record Step(String kind, String detail) {}

    ServedApp(Container container, Home home, String name) {
        this.container = container;
        this.name = name;
        this.drop = new DropWriter(home.deploy().resolve(name));
    }

    void renewNext(String reason) {
        reasonToRenew = reason;
    }

    /** A reload or a change of settings starts a generation from the drop, which lacks the patches. */
    boolean hasLostPatches() {
        if (patchedGeneration == null
                || container.apps().stream()
                        .map(AppStatus::generation)
                        .allMatch(generation -> generation == null || generation.equals(patchedGeneration))) {
            return false;
        }
        patchedGeneration = null;
        renewNext("the last one lacks the patches");
        return true;
    }

    /** Empty where these files serve already. */
    Optional<Step> update(Map<String, FileContent> files) throws Refusal, InterruptedException {
        hasLostPatches();
        Edit edit = Edit.between(serving, files);
        String reason =
                reasonToRenew != null ? reasonToRenew : edit.reasons().isEmpty() ? patch(edit) : listed(edit.reasons());
        reasonToRenew = "the last step failed";
        Optional<Step> step = reason == null ? showPages(edit, files) : Optional.of(renew(files, reason));
        reasonToRenew = null;
        serving = files;
        return step;
    }

    /** The stack trace of the latest start, if that failed with one. */
    String traceOfRefusal() {
        try {
            return container.history(name).entries().stream()
                    .limit(1)
                    .filter(entry -> entry.outcome().equals("refused"))
                    .map(entry -> Objects.toString(entry.trace(), ""))
                    .collect(Collectors.joining());
        } catch (Refusal noHistory) {
            return "";
        }
    }

    /** Returns why that did not work, or null. */
    private @Nullable String patch(Edit edit) {
        if (edit.patches().isEmpty()) {
            return null;
        }
        try {
            if (container.inspect(name, AppLoader::hasTransformer)) {
                return "the app weaves its classes as it loads them";
            }
            if (patchedGeneration == null) {
                patchedGeneration = container.app(name).generation();
            }
            container.patch(name, new Patch(name, edit.patches())::applyTo);
            return null;
        } catch (Refusal refusal) {
            return "a patch was refused: " + refusal.problem().what();
        }
    }

    private Optional<Step> showPages(Edit edit, Map<String, FileContent> files) throws Refusal {
        if (!edit.pages().isEmpty()) {
            container.editDrop(name, true, () -> drop.write(files, edit.pages()));
        }
        List<String> names = Stream.concat(edit.patches().keySet().stream(), edit.pages().stream())
                .map(Edit::displayName)
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step(edit.patches().isEmpty() ? "pages shown" : "patched", listed(names)));
    }

    private Step renew(Map<String, FileContent> files, String reason) throws Refusal, InterruptedException {
        container.editDrop(name, false, () -> drop.write(files));
        patchedGeneration = null;
        // A request whose HTTP session is busy in the old generation would still go there. Its drain time is short.
        while (container.app(name).requests() > 0 && isDraining()) {
            Thread.sleep(2);
        }
        return new Step("new generation", reason);
    }

    private boolean isDraining() {
        return container.loaders().stream()
                .flatMap(shared -> shared.children().stream())
                .anyMatch(LoaderNode::isDraining);
    }

    private static String listed(List<String> items) {
        return items.size() <= MOST_NAMES
                ? String.join(", ", items)
                : String.join(", ", items.subList(0, MOST_NAMES)) + " and " + (items.size() - MOST_NAMES) + " more";
    }
}
