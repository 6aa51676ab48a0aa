package dev.berth.feature.content;

import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;

/** Gives each generation the servlet named {@code default}. */
public final class ContentFeature implements Feature {
    @Override
    public Hooks attach(NewGeneration generation) {
        generation.context().setFileServlet(StaticFileServlet.class);
        return Hooks.NONE;
    }
}
