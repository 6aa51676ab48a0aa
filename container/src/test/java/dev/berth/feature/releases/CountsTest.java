package dev.berth.feature.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # errors | requests | errors before | requests before | clearly worse
            10       | 10       | 0             | 0               | true
            9        | 9        | 0             | 1000            | false
            10       | 1000     | 0             | 1000            | false
            50       | 1000     | 0             | 1000            | true
            55       | 100      | 50            | 100             | false
            100      | 100      | 50            | 100             | true
            200      | 200      | 80            | 100             | true
            100      | 100      | 1             | 1               | true
            100      | 100      | 4             | 4               | true
            100      | 100      | 10            | 10              | false
            32000    | 100000   | 30000         | 100000          | false
            """)
    void whatIsClearlyWorse(long errors, long requests, long errorsBefore, long requestsBefore, boolean worse) {
        assertThat(new Counts(requests, errors).isClearlyWorseThan(new Counts(requestsBefore, errorsBefore)))
                .isEqualTo(worse);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.01, 0.05, 0.2, 0.5, 0.9})
    void anEquallyFaultyReleaseSeldomRaisesAnAlarmThoughItIsJudgedAfterEachRequest(double share) {
        Random random = new Random(16);
        int alarms = 0;
        for (int release = 0; release < 500; release++) {
            Counts before = new Counts(
                    500, random.doubles(500).filter(each -> each < share).count());
            Counts now = Counts.NONE;
            while (now.requests() < 500 && !now.isClearlyWorseThan(before)) {
                now = now.plus(new Counts(1, random.nextDouble() < share ? 1 : 0));
            }
            alarms += now.isClearlyWorseThan(before) ? 1 : 0;
        }
        assertThat(alarms).isLessThan(5);
    }

    @Test
    void theWindowIsTheLastMinuteOrTheLast200Requests() {
        RequestWindow window = new RequestWindow(0);
        for (int second = 1; second <= 300; second++) {
            for (int i = 0; i < 10; i++) {
                window.count(second > 270);
            }
            window.sample(TimeUnit.SECONDS.toNanos(second));
        }
        assertThat(window.latest()).isEqualTo(new Counts(600, 300));

        long muchLater = TimeUnit.HOURS.toNanos(1);
        window.sample(muchLater);
        assertThat(window.lastMinute(muchLater)).isEqualTo(Counts.NONE);
        assertThat(window.latest()).isEqualTo(new Counts(200, 200));
        assertThat(window.total()).isEqualTo(new Counts(3000, 300));
    }
}
