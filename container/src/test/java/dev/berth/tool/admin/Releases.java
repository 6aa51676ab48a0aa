package dev.berth.tool.admin;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;

/** Apps whose manifests name a version, and requests to them. */
final class Releases {
    private Releases() {}

    /** It answers its version at /version. At /work it does the same, unless the parameter fail makes it throw. */
    static TestApp good(String version) {
        return release(version, "request.getParameter(\"fail\") != null");
    }

    /** It starts, and throws at /work. */
    static TestApp bad(String version) {
        return release(version, "true");
    }

    static void request(Berth berth, String path, int times) {
        for (int i = 0; i < times; i++) {
            berth.get(path);
        }
    }

    private static TestApp release(String version, String fails) {
        return TestApp.version(version)
                .servlet("Work", "/work/*", """
                        if (%s) throw new IllegalStateException("no stock " + request.getParameter("fail"));
                        out.print("%s");""".formatted(fails, version))
                .file(
                        "META-INF/MANIFEST.MF",
                        "Manifest-Version: 1.0\nImplementation-Version: " + version
                                + "\nGit-Commit: 0123456789abcdef0123456789abcdef01234567\n");
    }
}
