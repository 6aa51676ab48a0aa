package dev.berth.feature.jsp;

import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** The pages that one app's generations have compiled, so that the next one compiles them before it serves. */
final class UsedPages {
    /** Those of the generation that served last. */
    volatile Set<Page> compiled = Set.of();
    /** The number of the generation that serves, or 0. */
    final AtomicInteger serving = new AtomicInteger();

    /** A page, and the name of the servlet that runs it: {@code jsp}, or one that has it as its {@code jsp-file}. */
    record Page(String servlet, String path) {}
}
