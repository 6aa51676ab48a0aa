package dev.berth.core.deploy;

import java.nio.file.Path;
import java.util.List;

/** The outcome of a deploy command: the app as it now serves, and where its earlier drops were set aside. */
public record Deployed(AppStatus app, List<Path> setAside) {}
