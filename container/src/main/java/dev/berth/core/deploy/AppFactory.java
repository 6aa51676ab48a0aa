package dev.berth.core.deploy;

import dev.berth.core.config.Home;
import dev.berth.core.config.Setting;
import dev.berth.core.extension.Journal;
import java.util.List;
import java.util.concurrent.Executor;

/** Puts an app together from its parts. */
record AppFactory(Home home, List<Setting<?>> appSettings, GenerationFactory factory, Executor executor, EventLog log) {
    App create(String name) {
        Versions versions = new Versions(name, home, appSettings, factory.store(), factory.sharedLoaders());
        Journal journal = factory.features().stream()
                .flatMap(feature -> feature.journal(name, versions.kept).stream())
                .findFirst()
                .orElse(Journal.NONE);
        Generations generations = new Generations(name, factory, journal, log);
        Redeployer redeployer =
                new Redeployer(name, generations, factory.server(), factory.sharedLoaders(), factory.verdicts());
        return new App(
                name, new CommandQueue(executor), versions, generations, redeployer, new StopMark(home, name), log);
    }
}
