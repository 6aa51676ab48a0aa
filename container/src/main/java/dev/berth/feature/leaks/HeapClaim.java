package dev.berth.feature.leaks;

import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import dev.berth.feature.leaks.heap.HeapShare;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.ee11.servlet.FilterHolder;
import org.eclipse.jetty.ee11.servlet.ServletHolder;

/** A generation claims the heap where a second one of its size would not fit beside all that is there. */
final class HeapClaim implements Hooks {
    /** A collector needs some room to work in. */
    private static final double USABLE_SHARE = 0.9;

    private final NewGeneration generation;
    private volatile boolean claimed;

    HeapClaim(NewGeneration generation) {
        this.generation = generation;
    }

    /** Each test costs more than the one before it, and most servers pass the first. */
    @Override
    public Optional<String> claim(boolean libChanges) {
        if (used() < room()) {
            return Optional.empty();
        }
        System.gc();
        AppContext context = generation.context();
        claimed = used() >= room() && !HeapShare.isBelow(room(), context.getClassLoader(), heldFor(context));
        return claimed ? Optional.of("needs more heap than fits twice") : Optional.empty();
    }

    @Override
    public void afterStop() {
        if (claimed) {
            generation.claims().heldUntilUnloaded();
        }
    }

    /** What the container holds for the app. Sessions are left out, since they pass on and are never there twice. */
    private static List<Object> heldFor(AppContext context) {
        List<Object> held = new ArrayList<>(context.getEventListeners());
        held.addAll(context.getContext().asAttributeMap().values());
        for (ServletHolder servlet : context.getServletHandler().getServlets()) {
            held.add(servlet.getServletInstance());
        }
        for (FilterHolder filter : context.getServletHandler().getFilters()) {
            held.add(filter.getFilter());
        }
        held.removeIf(Objects::isNull);
        return held;
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static long room() {
        return (long) (USABLE_SHARE * Runtime.getRuntime().maxMemory()) - used();
    }
}
