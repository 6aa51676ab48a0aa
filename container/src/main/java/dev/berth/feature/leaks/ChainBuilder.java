package dev.berth.feature.leaks;

import dev.berth.core.config.Words;
import dev.berth.core.verdict.Chain;
import dev.berth.feature.leaks.heap.DisplayNames;
import dev.berth.feature.leaks.heap.FieldSlot;
import dev.berth.feature.leaks.heap.HeapWalk;
import dev.berth.feature.leaks.heap.Jdk;
import dev.berth.feature.leaks.heap.LiveThreads;
import dev.berth.feature.leaks.heap.LoaderScope;
import dev.berth.feature.leaks.heap.ReferencePath;
import dev.berth.feature.leaks.heap.ReferencePath.Link;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Turns what a heap walk found into text. That names classes, fields and threads, and never shows a value. */
final class ChainBuilder {
    private static final int MOST_LINES = 40;
    private static final int MOST_THREADS = 5;

    private ChainBuilder() {}

    /** The paths are those of the walk that no cure could cut. */
    static Chain build(LoaderScope scope, List<ReferencePath> paths, HeapWalk walk) {
        List<Thread> running = LiveThreads.all().stream()
                .filter(thread -> scope.runsOn(thread) || paths.stream().anyMatch(path -> isItsTask(path, thread)))
                .sorted(Comparator.comparing(Thread::getName))
                .toList();
        if (!running.isEmpty()) {
            return ofThreads(scope, running);
        }
        // A lasting chain is preferred to a shorter one that may end by itself, and a strong one to a soft one.
        return paths.stream()
                .filter(path -> isLasting(path) && !path.isSoft())
                .findFirst()
                .or(() -> paths.stream().findFirst())
                .map(path -> ofPath(scope, path))
                .orElseGet(() -> missing(scope, walk));
    }

    private static boolean isItsTask(ReferencePath path, Thread thread) {
        return HeapWalk.same(path.root(), thread) && HeapWalk.same(path.end(), LiveThreads.task(thread));
    }

    private static boolean isLasting(ReferencePath path) {
        return path.links().stream().anyMatch(link -> LoaderScope.isGuest(link.keeper()));
    }

    private static Chain ofThreads(LoaderScope scope, List<Thread> threads) {
        List<String> lines = new ArrayList<>();
        List<List<String>> stacks = new ArrayList<>();
        for (Thread thread : threads) {
            List<String> stack = stack(thread);
            if (stacks.size() < MOST_THREADS && !stacks.contains(stack)) {
                stacks.add(stack);
                lines.add("thread " + DisplayNames.quoted(thread) + " is still running"
                        + (lines.isEmpty() ? Chain.MARK : ""));
                lines.addAll(stack);
            }
        }
        if (threads.size() > stacks.size()) {
            lines.add("and " + Words.count(threads.size() - stacks.size(), "more thread") + " like these");
        }
        return marked(
                Chain.Kind.LASTING,
                lines,
                "thread " + DisplayNames.quoted(threads.get(0)) + " will not end",
                Advice.forThread(scope, threads.get(0)));
    }

    private static List<String> stack(Thread thread) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : thread.getStackTrace()) {
            String line = frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "";
            String place = frame.getFileName() == null ? "Unknown Source" : frame.getFileName() + line;
            frames.add("  at " + DisplayNames.plain(frame.getClassName()) + "." + frame.getMethodName() + "(" + place
                    + ")");
        }
        return shortened(frames);
    }

    private static Chain ofPath(LoaderScope scope, ReferencePath path) {
        List<Link> links = path.links();
        Link culprit = culprit(links);
        List<String> lines = new ArrayList<>();
        String thread = path.root() instanceof Thread root ? "thread " + DisplayNames.quoted(root) : "";
        if (!thread.isEmpty()) {
            lines.add(thread);
        }
        for (Link link : links) {
            lines.add(
                    reference(link) + " -> " + target(link.held()) + (HeapWalk.same(link, culprit) ? Chain.MARK : ""));
        }
        lines.add(ending(path.end()));

        boolean local = path.last(link ->
                        link.is(Thread.class, "threadLocals") || link.is(Thread.class, "inheritableThreadLocals"))
                .isPresent();
        String holder = local
                ? "a thread-local of " + thread
                : reference(culprit) + (thread.isEmpty() ? "" : ", under " + thread + ",");
        Chain.Kind kind = isLasting(path) ? Chain.Kind.LASTING : Chain.Kind.MAY_END;
        return marked(
                kind,
                shortened(lines),
                holder + " holds it",
                local ? Advice.FOR_THREAD_LOCAL : Advice.forLink(scope, culprit, path.end()));
    }

    /** The mark has kept the culprit's line through the shortening, and becomes an index. */
    private static Chain marked(Chain.Kind kind, List<String> lines, String holder, String advice) {
        Integer culprit = null;
        List<String> plain = new ArrayList<>();
        for (String line : lines) {
            if (line.endsWith(Chain.MARK)) {
                culprit = plain.size();
            }
            plain.add(line.replace(Chain.MARK, ""));
        }
        return new Chain(kind, List.copyOf(plain), culprit, holder, advice);
    }

    /**
     * Finds the first class on the chain that belongs to lib/ or an app, or else to Berth, and blames the last field of
     * that class's package. In {@code Registry.INSTANCE -> Registry.listeners -> ArrayList} that is {@code listeners}.
     */
    private static Link culprit(List<Link> links) {
        Optional<Class<?>> first = links.stream()
                .<Class<?>>map(Link::keeper)
                .filter(type -> !Jdk.defines(type))
                .min(Comparator.comparing(type -> !LoaderScope.isGuest(type)));
        return first.flatMap(type -> links.stream()
                        .filter(link -> link.slot() != null
                                && link.keeper().getPackageName().equals(type.getPackageName()))
                        .reduce((one, later) -> later))
                .orElseGet(
                        () -> links.get(0).holder() instanceof Thread ? lastOutsideCollections(links) : links.get(0));
    }

    private static Link lastOutsideCollections(List<Link> links) {
        return links.stream()
                .filter(link ->
                        link.slot() != null && !link.keeper().getPackageName().startsWith("java.util"))
                .reduce((one, later) -> later)
                .orElse(links.get(0));
    }

    private static String reference(Link link) {
        FieldSlot slot = link.slot();
        if (slot != null) {
            return (slot.isStatic() ? "static " : link.isSoft() ? "soft " : "") + DisplayNames.plain(slot.declaredBy())
                    + "." + slot.name();
        }
        String kind = link.holder() instanceof Object[] ? "an element of " : "the class of ";
        return kind + DisplayNames.of(link.holder());
    }

    private static String target(Object held) {
        return (held instanceof Class ? "class " : "") + DisplayNames.of(held);
    }

    private static String ending(Object end) {
        if (end instanceof ClassLoader) {
            return "which is the retired loader, or one below it";
        }
        return end instanceof ProtectionDomain
                ? "which holds the retired loader"
                : "which holds the retired loader, since that defined " + DisplayNames.of(end);
    }

    private static Chain missing(LoaderScope scope, HeapWalk walk) {
        String reason = walk.capped()
                ? "The walk stopped at its cap on time and memory, after " + Words.count(walk.size(), "object") + "."
                : "The walk sees neither local variables nor references from native code.";
        return Chain.missing(
                walk.paths(scope).isEmpty() ? Chain.Kind.NOT_FOUND : Chain.Kind.CUT, reason + Advice.forDebugger());
    }

    /** Folds runs of equal lines, as a linked list gives, and leaves out the middle of what is still too long. */
    private static List<String> shortened(List<String> lines) {
        List<String> folded = new ArrayList<>();
        for (int i = 0, run = 1; i < lines.size(); i++) {
            if (i + 1 < lines.size() && lines.get(i + 1).equals(lines.get(i))) {
                run++;
            } else {
                folded.add(lines.get(i) + (run == 1 ? "" : " (" + run + " times)"));
                run = 1;
            }
        }
        if (folded.size() > MOST_LINES) {
            List<String> middle = folded.subList(MOST_LINES / 2, folded.size() - MOST_LINES / 2);
            int before = middle.size();
            middle.removeIf(line -> !line.endsWith(Chain.MARK));
            middle.add("... " + Words.count(before - middle.size(), "more line"));
        }
        return List.copyOf(folded);
    }
}
