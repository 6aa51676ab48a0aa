package dev.berth.feature.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.snapshot.RecordFile;
import dev.berth.core.snapshot.Root;
import dev.berth.core.watch.FileStamp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a refused generation or a kill leaves among the roots must not mislead a later redeploy. */
class LeftoversTest extends OpenRoots {
    @Test
    void aRootGetsTheAppsFilesWhileARefusedOneIsStillOpen() throws Exception {
        Root old = serve(shop("v1"));
        write(old, "upload.txt", "upload");
        Root refused = root(take(shop("v2")));

        Root next = serve(shop("v3"));
        refused.close();
        old.close();

        assertThat(next.dir().resolve("upload.txt")).hasContent("upload");
        assertThat(aside()).isEmpty();
    }

    @Test
    void aKillBeforeTheLinkToTheNewRootIsMadeEndsNoStoredPathAndLosesNoFile() throws Exception {
        Root old = serve(shop("v1"));
        Path stored = write(old, "upload.txt", "upload");
        serve(shop("v2"));
        Files.move(old.dir(), old.dir().resolveSibling("1.tmp"));

        reopen(Map.of());

        Root serving = serve(shop("v2"));
        for (String version : List.of("v3", "v4", "v5")) {
            assertThat(stored).hasContent("upload");
            Root next = serve(shop(version));
            serving.close();
            serving = next;
        }
        assertThat(stored).hasContent("upload");
    }

    @Test
    void aShippedFileThatWasCopiedOverAnotherWithItsDateIsAChange() throws Exception {
        Root old = serve(shop("v1"));
        Path page = old.dir().resolve("same.txt");
        long installed = FileStamp.of(old.dir().resolveSibling("files.shipped")).ctime();
        do {
            Files.copy(
                    old.dir().resolve("index.html"),
                    page,
                    StandardCopyOption.REPLACE_EXISTING,
                    StandardCopyOption.COPY_ATTRIBUTES);
        } while (FileStamp.of(page).ctime() <= installed);

        Root next = rootAlone(take(shop("v2")));
        old.close();
        next.install();
        next.beforeSwitch();

        assertThat(page).hasContent("same");
        assertThat(aside()).containsExactly("same.txt: v1");
    }

    @Test
    void theMigrationPassesOnADeletionAndAReplacementAndCanBeCutShort() throws Exception {
        Path files = Files.createDirectories(home.resolve("data/shop/files"));
        Path left = Files.createDirectories(home.resolve("data/shop/roots/1-ab/root"));
        Path deleted = Files.writeString(files.resolve("deleted.txt"), "old");
        Path replaced = Files.writeString(files.resolve("replaced.txt"), "old");
        Files.writeString(left.resolve("replaced.txt"), "new");
        RecordFile.write(
                left.resolveSibling("agreed"),
                Map.of(
                        "deleted.txt", FileStamp.of(deleted).inode(),
                        "replaced.txt", FileStamp.of(replaced).inode()));
        Files.createFile(left.resolveSibling("served"));
        // An earlier try has taken out the shipped files and their record.
        Files.createFile(left.resolveSibling("stripped"));
        Path refused = Files.createDirectories(home.resolve("data/shop/roots/2-cd/root"));
        Files.writeString(refused.resolveSibling("shipped"), "end\n");
        Files.writeString(refused.resolve("half.txt"), "half");

        reopen(Map.of());

        assertThat(contents(files)).isEqualTo(Map.of("replaced.txt", "new"));
        assertThat(aside()).containsExactly("half.txt: half");
    }
}
