package dev.berth.feature.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.history.Build;
import dev.berth.core.snapshot.OpenStore;
import dev.berth.core.snapshot.Snapshot;
import dev.berth.e2e.TestApp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildsTest extends OpenStore {
    /** In the content, a semicolon stands for the end of a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            META-INF/MANIFEST.MF                           | Implementation-Version: 1.4;SCM-Revision: abc; | shop.war     | 1.4 (abc)
            META-INF/MANIFEST.MF                           | \uFEFFImplementation-Version: 1.4             | shop.war     | 1.4
            META-INF/MANIFEST.MF                           | Implementation-Build: ${buildNumber};         | shop.war     | ''
            META-INF/MANIFEST.MF                           | no manifest                                   | shop##7.war  | 7
            META-INF/maven/com.acme/cart/pom.properties    | artifactId=cart;version=2.0                   | shop.war     | 2.0
            WEB-INF/classes/META-INF/build-info.properties | build.version=3.1                             | shop.war     | 3.1
            WEB-INF/classes/git.properties                 | git.commit.id=0123456789abcdef0123            | shop.war     | 0123456
            WEB-INF/classes/git.properties                 | git.commit.id=\\u12                           | shop.war     | ''
            """)
    void whatTheFilesSay(String path, String content, String fileName, String expected) throws Exception {
        TestApp app = new TestApp().file("index.html", "").file(path, content.replace(";", "\r\n"));

        assertThat(Builds.of(take(app), fileName)).hasToString(expected);
    }

    @Test
    void theVersionOfAnOverlayIsNotTheApps() throws Exception {
        Snapshot snapshot = take(new TestApp()
                .file("index.html", "")
                .file("META-INF/maven/a/base/pom.properties", "artifactId=base\nversion=9")
                .file("META-INF/maven/b/shop/pom.properties", "artifactId=shop\nversion=2"));

        assertThat(Builds.of(snapshot, "shop-2.war")).hasToString("2");
        assertThat(Builds.of(snapshot, "ROOT.war")).isEqualTo(Build.UNKNOWN);
    }
}
