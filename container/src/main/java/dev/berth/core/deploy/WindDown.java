package dev.berth.core.deploy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.berth.core.config.Log;
import dev.berth.core.config.Words;
import dev.berth.core.engine.AppContext;
import dev.berth.core.engine.AppRequest;
import dev.berth.core.routing.RequestGate;
import dev.berth.core.routing.Route;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.NanoTime;

/**
 * Finds a moment at which the serving generation has no request in flight, and holds new ones from then on. Until that
 * moment it serves as usual, so that nobody waits behind a slow request.
 *
 * <p>Slow requests may follow one another without a gap, as long polls do. So after the first round a request is held
 * early if one with the same URL has turned out slow, and after the second round if one with the same path has.
 * Quick requests may share that URL, so such a hold is brief until half of the drain time has gone.
 */
final class WindDown {
    /** A request that takes longer is slow. This is also the longest that a hold which is then given up can last. */
    private static final long SLOW_NANOS = MILLISECONDS.toNanos(400);

    private static final long BRIEF_HOLD_NANOS = MILLISECONDS.toNanos(1000);
    private static final long POLL_NANOS = MILLISECONDS.toNanos(2);
    private static final long STREAM_END_NANOS = MILLISECONDS.toNanos(100);

    private final String generation;
    private final Route route;
    private final RequestGate gate;
    private final AppContext context;
    private final Duration drainTime;
    private final Duration holdTime;
    private final long began = System.nanoTime();
    private final Set<String> slowTargets = ConcurrentHashMap.newKeySet();

    WindDown(
            String generation,
            Route route,
            RequestGate gate,
            AppContext context,
            Duration drainTime,
            Duration holdTime) {
        this.generation = generation;
        this.route = route;
        this.gate = gate;
        this.context = context;
        this.drainTime = drainTime;
        this.holdTime = holdTime;
    }

    /** Returns false where it was cancelled. Some requests may still be held then. */
    boolean run(BooleanSupplier cancelled) {
        for (int round = 1; NanoTime.since(began) < drainTime.toNanos(); round++) {
            awaitThoseInFlight(cancelled);
            if (cancelled.getAsBoolean()) {
                return false;
            }
            if (holdAllUnlessSlow()) {
                return true;
            }
            boolean byPath = round > 1;
            awaited().filter(WindDown::isSlow).forEach(slow -> slowTargets.add(target(slow, byPath)));
            route.holdOnly(this::isLikeASlowOne, holdTime, gate);
            if (NanoTime.since(began) < drainTime.toNanos() / 2) {
                await(() -> awaited().noneMatch(each -> isSlow(each) || isLikeASlowOne(each)), BRIEF_HOLD_NANOS);
                if (holdAllUnlessSlow()) {
                    return true;
                }
                route.switchTo(gate);
            } else {
                Log.info(generation + " holds new requests like its slow ones, since those leave no gap");
            }
        }
        route.hold(holdTime);
        return true;
    }

    /** Returns whether every request in flight has ended. */
    private boolean holdAllUnlessSlow() {
        if (awaited().anyMatch(WindDown::isSlow)) {
            return false;
        }
        route.hold(holdTime);
        return await(() -> awaited().findAny().isEmpty(), SLOW_NANOS);
    }

    List<AppRequest> eventStreams() {
        return context.openRequests().stream().filter(AppRequest::isEventStream).toList();
    }

    /** After they were ended: whether a thread still loops in one, and an interrupt would hit no other request. */
    boolean onlyEventStreamsStay() {
        return !await(() -> eventStreams().isEmpty(), STREAM_END_NANOS)
                && context.openRequests().stream().allMatch(AppRequest::isEventStream);
    }

    Duration drainTimeLeft() {
        return drainTime.minusNanos(Math.min(drainTime.toNanos(), NanoTime.since(began)));
    }

    private void awaitThoseInFlight(BooleanSupplier cancelled) {
        Set<AppRequest> first = awaited().collect(Collectors.toSet());
        BooleanSupplier done = () -> cancelled.getAsBoolean() || awaited().noneMatch(first::contains);
        if (!await(done, SLOW_NANOS)) {
            List<AppRequest> slow = awaited().filter(first::contains).toList();
            slow.stream()
                    .findFirst()
                    .ifPresent(one -> Log.info(generation + " keeps serving while it waits for "
                            + Words.count(slow.size(), "slow request") + (slow.size() == 1 ? ": " : ", such as ")
                            + target(one, true)));
            await(done, drainTime.toNanos() - NanoTime.since(began));
        }
    }

    /** The requests in flight that are worth waiting for. An event stream would never end. */
    private Stream<AppRequest> awaited() {
        return context.openRequests().stream().filter(request -> !request.isEventStream());
    }

    private static boolean isSlow(AppRequest request) {
        return NanoTime.since(request.getHeadersNanoTime()) > SLOW_NANOS;
    }

    private boolean isLikeASlowOne(Request request) {
        return slowTargets.contains(target(request, false)) || slowTargets.contains(target(request, true));
    }

    /** A path alone is written without a question mark, and a whole URL always with one. */
    private static String target(Request request, boolean pathAlone) {
        HttpURI uri = request.getHttpURI();
        return request.getMethod() + " " + uri.getCanonicalPath() + (pathAlone ? "" : "?" + uri.getQuery());
    }

    /** It polls, so that an ordinary request pays nothing to signal its end. */
    private static boolean await(BooleanSupplier condition, long nanos) {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(POLL_NANOS)) {
            if (NanoTime.since(start) > nanos) {
                return false;
            }
        }
        return true;
    }
}
