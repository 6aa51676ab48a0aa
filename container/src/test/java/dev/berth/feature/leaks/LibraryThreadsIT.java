package dev.berth.feature.leaks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.e2e.Berth;
import dev.berth.e2e.Published;
import dev.berth.e2e.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Published libraries whose threads ignore interrupts, used carelessly, and the advice where no cure works. */
class LibraryThreadsIT {
    private static final String DEBUGGER =
            "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";

    private static Berth berth;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        berth = new Berth(home).start();
    }

    @AfterAll
    static void stop() {
        berth.close();
    }

    static Stream<Arguments> libraries() {
        return Stream.of(
                arguments("kotlin", "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.10.2", """
                        for (int i = 0; i < 3; i++) Kept.value = kotlinx.coroutines.BuildersKt.launch(
                                kotlinx.coroutines.GlobalScope.INSTANCE, kotlinx.coroutines.Dispatchers.getUnconfined(),
                                kotlinx.coroutines.CoroutineStart.DEFAULT, (s, next) -> kotlinx.coroutines.DelayKt.delay(3_600_000, next));
                        kotlinx.coroutines.Dispatchers.getDefault().dispatch(kotlin.coroutines.EmptyCoroutineContext.INSTANCE, () -> {});"""),
                arguments("pekko", "org.apache.pekko:pekko-actor_2.13:1.1.5", """
                        org.apache.pekko.actor.ActorSystem.create("shop", com.typesafe.config.ConfigFactory
                                .parseString("pekko.jvm-shutdown-hooks = off").withFallback(com.typesafe.config.ConfigFactory.load()));"""),
                arguments("kafka", "org.apache.kafka:kafka-clients:3.9.1", """
                        var text = new org.apache.kafka.common.serialization.StringSerializer();
                        var broker = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress());
                        broker.close();
                        Kept.value = new org.apache.kafka.clients.producer.KafkaProducer<>(
                                Map.<String, Object>of("bootstrap.servers", "127.0.0.1:" + broker.getLocalPort()), text, text);"""),
                arguments("aws", "software.amazon.awssdk:apache-client:2.31.78", """
                        context.setAttribute("client", software.amazon.awssdk.http.apache.ApacheHttpClient.create());"""),
                arguments("rhino", "org.mozilla:rhino:1.9.2", """
                        try (var script = org.mozilla.javascript.Context.enter()) {
                            script.evaluateString(script.initStandardObjects(), "[1, 2].map(x => x * 2).length", "s", 1, null);
                        }"""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("libraries")
    void unloads(String app, String library, String start) throws Exception {
        assertThat(verdictOn(app, keeping(start).libs(Published.jars(library))))
                .as(berth.log())
                .startsWith(app + "#1 unloaded");
        if (app.equals("kafka")) {
            assertThat(berth.log()).contains("after closing the org.apache.kafka.clients.producer.KafkaProducer");
        }
    }

    @Test
    void theAdviceForALibrarysThreadNamesTheObjectAndNoCureIsCredited() throws Exception {
        TestApp library = new TestApp().source("""
                package net.vendor;
                public class Feed {
                    public Feed() { new Thread(() -> new CompletableFuture<>().join(), "feed").start(); }
                }""");

        String verdict =
                verdictOn("feed", keeping("Kept.value = new net.vendor.Feed();").lib("feed.jar", library));

        assertThat(verdict)
                .startsWith("feed#1 retained: thread \"feed\" will not end")
                .doesNotContain("after");
        berth.awaitLog("Close the net.vendor.Feed in app.Kept.value in contextDestroyed.");
    }

    @Test
    void aDebuggerIsNamedWhereNoChainIsFound() throws Exception {
        // Only a local variable of a library's thread refers to the app.
        TestApp library = new TestApp().source("""
                package lib;
                public class Hider {
                    static volatile Object passing;
                    public static void hide(Object object) {
                        passing = object;
                        new Thread(() -> {
                            Object local = passing;
                            passing = null;
                            new CompletableFuture<>().join();
                            System.out.println(local);
                        }).start();
                    }
                }""");
        try (Berth own = new Berth(Files.createTempDirectory(berth.home, "own"))) {
            own.jvm(DEBUGGER).settings("verdict-time=1s").lib("hider.jar", library);
            own.drop("shop", new TestApp().against(library).onStart("lib.Hider.hide(this);"))
                    .start();

            own.drop("shop", TestApp.version("v2"));

            own.awaitLog("no chain was found", "An attached debugger");
        }
    }

    private static TestApp keeping(String start) {
        return TestApp.version("v1")
                .source("package app; class Kept { static Object value; }")
                .onStart(start);
    }

    private static String verdictOn(String app, TestApp content) throws Exception {
        berth.drop(app, content).awaitText("/" + app + "/version", "v1");
        berth.drop(app, TestApp.version("v2"));
        String verdict = app + "#1 (unloaded|retained).*";
        berth.await(() -> assertThat(berth.log()).containsPattern(verdict));
        return Pattern.compile(verdict)
                .matcher(berth.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }
}
