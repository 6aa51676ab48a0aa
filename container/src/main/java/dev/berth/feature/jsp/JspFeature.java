package dev.berth.feature.jsp;

import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;

/** Gives each generation the servlet named {@code jsp}. */
public final class JspFeature implements Feature {
    @Override
    public Hooks attach(NewGeneration generation) {
        AppContext context = generation.context();
        JspSupport support = new JspSupport(context, generation.root());
        context.addBean(support);
        context.setJspServlet(ReloadingJspServlet.class);
        context.addServletContainerInitializer((none, api) -> support.start());
        return support;
    }
}
