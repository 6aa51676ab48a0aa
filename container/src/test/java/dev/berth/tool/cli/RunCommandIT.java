package dev.berth.tool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.e2e.Berth;
import dev.berth.e2e.TestApp;
import dev.berth.junit.internal.BerthProcess.Result;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandIT {
    private static final TestApp LIBRARY = new TestApp().source("""
            package lib;
            public class Words { public static String join(String[] all) { return String.join("|", all); } }""");
    private static final TestApp PROGRAM = new TestApp().against(LIBRARY).source("""
            package app;
            public class Main {
                public static void main(String[] arguments) throws Exception {
                    switch (arguments[0]) {
                        case "exit" -> System.exit(Integer.parseInt(arguments[1]));
                        case "throw" -> throw new IllegalStateException("broken");
                        case "leak" -> {
                            Thread thread = new Thread(() -> {
                                while (true) { try { Thread.sleep(1000); } catch (InterruptedException e) {} }
                            }, "stubborn");
                            thread.setDaemon(true);
                            thread.start();
                        }
                        default -> {
                            Thread main = Thread.currentThread();
                            new Thread(() -> {
                                try { main.join(); } catch (InterruptedException e) { return; }
                                System.out.println(lib.Words.join(arguments) + " sees picocli: "
                                        + (Main.class.getResource("/picocli/CommandLine.class") != null));
                            }).start();
                        }
                    }
                }
            }""");

    private Berth berth;

    @BeforeEach
    void writeProgram(@TempDir Path home) throws Exception {
        berth = new Berth(home).jvm("-XX:+UseSerialGC").settings("port=1", "cure-time=500ms");
        berth.put("program/words.jar", LIBRARY.jar());
        berth.put("program/app/Main.class", PROGRAM.classes().get("app/Main.class"));
    }

    private Result run(String... words) throws Exception {
        return berth.cli(Stream.concat(Stream.of("run", "--class-path", "program"), Stream.of(words))
                .toArray(String[]::new));
    }

    @Test
    void waitsForTheProgramsThreadsAndReportsThatItUnloaded() throws Exception {
        Result result = run("app.Main", "hello", "--help", "@file");

        assertThat(result.out().lines())
                .containsExactly("hello|--help|@file sees picocli: false", "program#1 unloaded: 2 classes");
        assertThat(result.exit()).isZero();
    }

    @Test
    void aProgramThatCallsExitStillGetsItsVerdict() throws Exception {
        Result result = run("--json", "app.Main", "exit", "3");

        assertThat(result.out()).startsWith("{\"exit\":3,\"verdict\":\"unloaded\"");
        assertThat(result.err()).isEmpty();
        assertThat(result.exit()).isOne();
    }

    @Test
    void anExceptionIsShownAndFails() throws Exception {
        Result result = run("app.Main", "throw");

        assertThat(result.all()).contains("IllegalStateException: broken", "ended with status 1", "program#1 unloaded");
        assertThat(result.exit()).isOne();
    }

    @Test
    void aLeakFailsAndShowsItsThread() throws Exception {
        Result result = run("app.Main", "leak");

        assertThat(result.out()).contains("program#1 retained: thread \"stubborn\" will not end", "at app.Main.lambda");
        assertThat(result.exit()).isOne();
    }

    @Test
    void aMissingClassIsRefused() throws Exception {
        Result result = run("app.Nothing");

        assertThat(result.err()).startsWith("app.Nothing is not on the class path.");
        assertThat(result.exit()).isOne();
    }
}
