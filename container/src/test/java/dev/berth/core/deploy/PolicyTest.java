package dev.berth.core.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.config.Problem;
import dev.berth.core.config.Refusal;
import dev.berth.core.deploy.AppState.Refused;
import dev.berth.core.deploy.DropReport.Status;
import dev.berth.core.deploy.Policy.Effect;
import dev.berth.core.deploy.Step.Source;
import dev.berth.core.deploy.Step.When;
import dev.berth.core.history.Attempt;
import dev.berth.core.history.Cause;
import dev.berth.core.snapshot.OpenStore;
import dev.berth.e2e.TestApp;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The policy as tables. The store is here only to make snapshots that can be compared. */
class PolicyTest extends OpenStore {
    private static final Problem BROKEN = new Problem("It is broken.", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # command           | drop      | the app    | steps, until one works
            DROP_CHANGED        | WAR       | serves     | DROP IF_CHANGED
            DROP_CHANGED        | DIRECTORY | refused    | DROP IF_CHANGED
            DROP_CHANGED        | WAR       | starts     | DROP IF_CHANGED, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            DROP_CHANGED        | WAR       | failed     | DROP IF_CHANGED, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            DROP_CHANGED        | STALLED   | serves     | DROP IF_CHANGED
            DROP_CHANGED        | STALLED   | starts     | DROP IF_CHANGED, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            DROP_CHANGED        | ARRIVING  | serves     | ''
            DROP_CHANGED        | ARRIVING  | starts     | ''
            DROP_CHANGED        | ABSENT    | serves     | undeploy
            DROP_CHANGED        | ABSENT    | failed     | undeploy
            DROP_CHANGED        | ABSENT    | undeployed | ''
            ENVIRONMENT_CHANGED | WAR       | serves     | DROP IF_UNTRIED, SERVING IF_UNTRIED
            ENVIRONMENT_CHANGED | DIRECTORY | refused    | DROP IF_UNTRIED, SERVING IF_UNTRIED
            ENVIRONMENT_CHANGED | WAR       | failed     | DROP IF_UNTRIED, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            ENVIRONMENT_CHANGED | STALLED   | refused    | SERVING IF_UNTRIED
            ENVIRONMENT_CHANGED | ARRIVING  | serves     | SERVING IF_UNTRIED
            ENVIRONMENT_CHANGED | ARRIVING  | starts     | ''
            ENVIRONMENT_CHANGED | ABSENT    | undeployed | ''
            ARRIVAL_OVERDUE     | ARRIVING  | starts     | LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            ARRIVAL_OVERDUE     | ARRIVING  | serves     | ''
            ARRIVAL_OVERDUE     | WAR       | starts     | ''
            CLASHED             | WAR       | refused    | SERVING ALWAYS
            CLASHED             | WAR       | failed     | ''
            DEPLOY              | WAR       | serves     | UPLOAD ALWAYS
            DEPLOY              | ABSENT    | starts     | UPLOAD ALWAYS, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            RELOAD              | WAR       | serves     | SERVING ALWAYS
            RELOAD              | WAR       | refused    | SERVING ALWAYS
            RELOAD              | STALLED   | refused    | SERVING ALWAYS
            RELOAD              | WAR       | failed     | DROP ALWAYS, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            RELOAD              | ARRIVING  | starts     | LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED, refuse
            SERVE_DROP          | DIRECTORY | failed     | DROP ALWAYS
            SHOW_DROP           | DIRECTORY | serves     | DROP IN_PLACE
            SERVE_DROP          | DIRECTORY | stopped    | refuse
            START               | WAR       | serves     | ''
            START               | STALLED   | starts     | DROP ALWAYS, LAST_GOOD IF_UNTRIED, LAST_GOOD_SETTINGS IF_UNTRIED
            STOP                | WAR       | serves     | stop
            STOP                | WAR       | failed     | stop
            STOP                | WAR       | stopped    | ''
            DROP_CHANGED        | WAR       | stopped    | ''
            DROP_CHANGED        | ABSENT    | stopped    | undeploy
            ENVIRONMENT_CHANGED | WAR       | stopped    | ''
            ARRIVAL_OVERDUE     | ARRIVING  | stopped    | ''
            RELOAD              | WAR       | stopped    | refuse
            DEPLOY              | WAR       | stopped    | UPLOAD ALWAYS
            ROLLBACK            | WAR       | stopped    | EARLIER ALWAYS, refuse
            ROLLBACK            | WAR       | serves     | EARLIER ALWAYS, refuse
            ROLLBACK            | WAR       | failed     | EARLIER ALWAYS, refuse
            """)
    void whatACommandTries(Command command, Status drop, String app, String steps) throws Exception {
        Version serving = app.matches("serves|refused") ? version("same") : null;
        Refused refused = app.matches("refused|failed") ? new Refused(BROKEN, null, true) : null;
        AppState state =
                new AppState(!app.equals("undeployed"), false, app.equals("stopped"), report(drop), serving, refused);

        assertThat(Policy.decide("shop", state, command).stream()
                        .map(PolicyTest::describe)
                        .collect(Collectors.joining(", ")))
                .isEqualTo(steps);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # when     | drop      | new version | serving | last refused | effect
            IF_CHANGED | WAR       | same        |         |              | REPLACE
            IF_CHANGED | WAR       | same        | same    |              | NOTHING
            IF_CHANGED | WAR       | touched     | same    |              | REPLACE
            IF_CHANGED | WAR       | settings    | same    |              | REPLACE
            IF_CHANGED | WAR       | lib         | same    |              | REPLACE
            IF_CHANGED | WAR       | page        | same    |              | REPLACE
            IF_CHANGED | DIRECTORY | page        | same    |              | SHOW_PAGES
            IF_CHANGED | DIRECTORY | page        | lib     |              | REPLACE
            IF_CHANGED | DIRECTORY | code        | same    |              | REPLACE
            IF_CHANGED | WAR       | code        | same    | code         | REPLACE
            IF_UNTRIED | WAR       | code        | same    | code         | SKIP
            IF_UNTRIED | WAR       | same        |         | same         | SKIP
            IF_UNTRIED | WAR       | same        |         | code         | REPLACE
            IF_UNTRIED | WAR       | lib         |         | same         | REPLACE
            IF_UNTRIED | WAR       | settings    |         | same         | REPLACE
            IF_UNTRIED | WAR       | same        | same    | code         | NOTHING
            ALWAYS     | DIRECTORY | same        | same    | same         | REPLACE
            """)
    void whatAVersionCallsFor(When when, Status drop, String next, String serving, String refused, Effect effect)
            throws Exception {
        AppState state = new AppState(
                true, false, false, report(drop), version(serving), new Refused(BROKEN, version(refused), true));

        assertThat(Policy.effectOf(state, new Step.Serve(Source.DROP, when), version(next)))
                .isEqualTo(effect);
    }

    @ParameterizedTest
    @EnumSource
    void aShutdownRefusesEachCommandAndSkipsEachFallBack(Command command) throws Exception {
        AppState running = new AppState(true, false, false, report(Status.WAR), null, null);
        AppState stopping = running.withStopping();

        assertThat(Policy.decide("shop", stopping, command)).containsExactly(new Step.Refuse(Policy.STOPPING));
        for (Step later :
                Policy.decide("shop", running, command).stream().skip(1).toList()) {
            if (later instanceof Step.Serve fallBack) {
                assertThat(Policy.effectOf(stopping, fallBack, version("same"))).isEqualTo(Effect.SKIP);
            }
        }
    }

    /** A version that differs from "same" in the one thing that is named. */
    private Version version(String change) throws IOException, Refusal {
        if (change == null) {
            return null;
        }
        TestApp app = new TestApp()
                .file("index.html", "" + change.equals("page"))
                .file("WEB-INF/app.conf", "" + change.equals("code"));
        return new Version(
                take(app),
                settings(change.equals("settings") ? Map.of("stop-first", "true") : Map.of()),
                change.equals("lib") ? "shared#2" : "shared#1",
                change.equals("touched") ? 2 : 1,
                null,
                Attempt.of(Cause.DROP));
    }

    private static DropReport report(Status status) {
        return new DropReport(status, null, null);
    }

    private static String describe(Step step) {
        return step instanceof Step.Serve serve
                ? serve.source() + " " + serve.when()
                : step.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }
}
