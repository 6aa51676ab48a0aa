package dev.berth.core.snapshot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The releases that are kept of one app, and where a rollback leads from each. */
final class ReleaseList {
    private static final String PASSED_OVER = "left";

    /** The one that was deployed last is first. */
    private final List<Release> byDeployment = new ArrayList<>();
    /** The one that served last is first. */
    private final List<Release> byUse = new ArrayList<>();

    /** Its id is that of its snapshot as it was deployed. Edits to its pages change only its latest snapshot. */
    static final class Release {
        final String id;
        String latest;
        /** Whether it had been rolled back when a later one came. Rollbacks pass over it. */
        private boolean passedOver;

        private Release(String id) {
            this.id = id;
            this.latest = id;
        }
    }

    /** A row's key is the release's id. Its value is its place by use, then perhaps its latest snapshot and "left". */
    void read(Map<String, String> rows) {
        Map<Release, Integer> places = new HashMap<>();
        rows.forEach((id, value) -> {
            String[] parts = value.split(" ", -1);
            if (parts[0].matches("\\d{1,9}")) {
                Release release = new Release(id);
                release.latest = parts.length > 1 ? parts[1] : id;
                release.passedOver = value.endsWith(PASSED_OVER);
                byDeployment.add(release);
                places.put(release, Integer.valueOf(parts[0]));
            }
        });
        places.entrySet().stream().sorted(Map.Entry.comparingByValue()).forEach(each -> byUse.add(each.getKey()));
    }

    Map<String, String> rows() {
        Map<String, String> rows = new LinkedHashMap<>();
        for (Release each : byDeployment) {
            rows.put(
                    each.id,
                    (byUse.indexOf(each) + 1) + " " + each.latest + (each.passedOver ? " " + PASSED_OVER : ""));
        }
        return rows;
    }

    /** Makes the snapshot's release the current one, and drops those beyond the limit that served longest ago. */
    void served(String snapshot, KeptReleases.As as, int limit) {
        Release before = current().orElse(null);
        Release release = as == KeptReleases.As.EDIT && before != null
                ? before
                : find(snapshot).orElseGet(() -> new Release(snapshot));
        if (!byDeployment.contains(release) || (as == KeptReleases.As.NEW && !release.equals(before))) {
            byDeployment
                    .subList(0, Math.max(0, byDeployment.indexOf(before)))
                    .forEach(newer -> newer.passedOver = true);
            byDeployment.remove(release);
            byDeployment.add(0, release);
        }
        release.latest = snapshot;
        release.passedOver = false;
        byUse.remove(release);
        byUse.add(0, release);
        while (byUse.size() > limit) {
            byDeployment.remove(byUse.remove(limit));
        }
    }

    Optional<Release> current() {
        return byUse.stream().findFirst();
    }

    Optional<Release> find(String snapshot) {
        return byUse.stream()
                .filter(each -> each.id.equals(snapshot) || each.latest.equals(snapshot))
                .findFirst();
    }

    Optional<Release> withId(String id) {
        return byUse.stream().filter(each -> each.id.equals(id)).findFirst();
    }

    List<Release> byUse() {
        return byUse;
    }

    /** With no earlier release it is the current one if that has been edited, since a rollback then undoes the edits. */
    Optional<Release> rollbackTarget() {
        return current()
                .flatMap(now -> byDeployment.stream()
                        .skip(byDeployment.indexOf(now) + 1L)
                        .filter(each -> !each.passedOver)
                        .findFirst()
                        .or(() -> now.latest.equals(now.id) ? Optional.empty() : Optional.of(now)));
    }
}
