package dev.berth.tool.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherBuildToolIT {
    private static final String[] FLAGS = {"--web", "web", "--classes", "build/classes", "--name", "shop"};

    private DevProject project;
    private Berth berth;

    @BeforeEach
    void write(@TempDir Path temp) throws Exception {
        project = new DevProject(temp).save("web/index.html", "welcome");
        berth = project.berth;
        build("\"tea\"", "");
    }

    @AfterEach
    void stop() {
        project.close();
    }

    @Test
    void followsTheOutputAndOutlastsAClean() throws Exception {
        project.start(FLAGS).assertCart("tea");
        build("\"milk\"", "");
        project.assertCart("milk");
        project.assertLastStep("patched", "shop.Cart");

        PathUtils.deleteDirectory(project.folder.resolve("build"));
        project.save("build/classes/messages.properties", "copied first").assertCart("milk");
        berth.pressEnter();
        berth.awaitLog("you pressed Enter");
        project.assertCart("milk");

        build("sugar()", "String sugar() { return \"sugar\"; }");
        project.assertCart("sugar");
    }

    @Test
    void aSaveBringsBackAnAppThatWasUndeployed() throws Exception {
        project.start(FLAGS);
        build("\"milk\"", "");
        assertThat(berth.text("/shop/cart")).isEqualTo("1 milk");
        berth.cliWithoutHome("undeploy", "shop", "--home", project.folder.toString());

        build("\"sugar\"", "");

        assertThat(berth.text("/shop/cart") + berth.text("/shop/")).isEqualTo("1 sugarwelcome");
    }

    @Test
    void answersOnlyOnLoopbackAndToItsOwnNames() throws Exception {
        berth.env("BERTH_HOST", "0.0.0.0");
        project.start(FLAGS);

        assertThat(berth.log()).contains("listens on http://127.0.0.1:");
        for (String path : List.of("/shop/", "/.berth/reload.js")) {
            berth.given().header("Host", "localhost.example").get(path).then().statusCode(403);
            berth.given().header("Host", "shop.localhost").get(path).then().statusCode(200);
        }
        Result second = berth.cliWithoutHome(
                "dev", project.folder.toString(), "--web", ".", "--port", "0", "--admin-port", "0");
        assertThat(second.err()).contains("serves this project already");
        project.assertCart("tea");
    }

    @Test
    void aDebuggerCanAttachAndTheServerEndsWithTheCommand() throws Exception {
        project.start(
                Stream.concat(Stream.of(FLAGS), Stream.of("--debug-port", "0")).toArray(String[]::new));
        Matcher port = Pattern.compile("dt_socket at address: (\\d+)").matcher(berth.log());
        assertThat(port.find()).isTrue();
        try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port.group(1)))) {
            debugger.getOutputStream().write("JDWP-Handshake".getBytes(UTF_8));
            assertThat(debugger.getInputStream().readNBytes(14)).asString(UTF_8).isEqualTo("JDWP-Handshake");
        }
        build("\"milk\"", "");
        project.assertCart("milk");

        ProcessHandle command = ProcessHandle.of(berth.pid()).orElseThrow();
        command.destroyForcibly();

        Awaitility.await().atMost(Berth.PATIENCE).until(() -> berth.log().contains("Berth has stopped"));
    }

    private void build(String expression, String members) throws IOException {
        for (var file : new TestApp()
                .source(DevProject.cart(expression, members))
                .classes()
                .entrySet()) {
            FileUtils.writeByteArrayToFile(
                    project.folder.resolve("build/classes/" + file.getKey()).toFile(), file.getValue());
        }
    }
}
