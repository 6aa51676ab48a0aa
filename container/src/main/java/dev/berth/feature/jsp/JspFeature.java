package dev.berth.feature.jsp;

import dev.berth.core.config.Setting;
import dev.berth.core.engine.AppContext;
import dev.berth.core.extension.Feature;
import dev.berth.core.extension.Hooks;
import dev.berth.core.extension.NewGeneration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each generation the servlet named {@code jsp}. */
public final class JspFeature implements Feature {
    private final Map<String, UsedPages> usedPages = new ConcurrentHashMap<>();

    @Override
    public List<Setting<?>> appSettings() {
        return List.of(Precompiler.TIME);
    }

    @Override
    public Hooks attach(NewGeneration generation) {
        AppContext context = generation.context();
        UsedPages used = usedPages.computeIfAbsent(generation.app(), app -> new UsedPages());
        JspSupport support = new JspSupport(context, generation.root(), new Precompiler(generation, used));
        context.addBean(support);
        context.setJspServlet(ReloadingJspServlet.class);
        context.addServletContainerInitializer((none, api) -> support.start());
        return support;
    }
}
