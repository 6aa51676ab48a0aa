package dev.berth.cli;

import dev.berth.problem.Refusal;
import dev.berth.problem.Words;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes a WAR of a directory. Links count as in a drop: one that leads outside is followed only for WEB-INF. */
record Packing(Path root, ZipOutputStream zip) {
    static void pack(Path directory, Path war) throws Refusal, IOException {
        Path root = directory.toRealPath();
        if (!Files.isDirectory(root.resolve("WEB-INF"))
                && Stream.of("index.html", "index.htm", "index.jsp")
                        .noneMatch(name -> Files.exists(root.resolve(name)))) {
            throw new Refusal(
                    directory + " has neither WEB-INF/ nor an index page.", "Name the app's own folder or its WAR.");
        }
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(war)))) {
            zip.setLevel(Deflater.BEST_SPEED);
            new Packing(root, zip).addFolder(root, "", List.of());
        }
    }

    private void addFolder(Path folder, String prefix, List<Path> above) throws Refusal, IOException {
        if (above.contains(folder)) {
            throw new Refusal(prefix + " is a link that makes a loop.", "Remove the link.");
        }
        List<Path> way = new ArrayList<>(above);
        way.add(folder);
        try (Stream<Path> children = Files.list(folder)) {
            for (Path child : children.sorted().toList()) {
                add(child, prefix + child.getFileName(), way);
            }
        }
    }

    private void add(Path path, String name, List<Path> above) throws Refusal, IOException {
        boolean webInf = (name + "/").startsWith("WEB-INF/");
        if (!webInf && !(Files.exists(path) && path.toRealPath().startsWith(root))) {
            System.err.println(Words.plain("Leaving out " + name + ", a link that leads out of the directory"));
        } else if (Files.isDirectory(path)) {
            zip.putNextEntry(new ZipEntry(name + "/"));
            addFolder(path.toRealPath(), name + "/", above);
        } else if (Files.isRegularFile(path.toRealPath())) {
            zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(Files.getLastModifiedTime(path)));
            Files.copy(path, zip);
        }
    }
}
