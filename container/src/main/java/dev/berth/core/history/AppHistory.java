package dev.berth.core.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An app's journal, newest first. The API answers with this record as it is.
 *
 * @param rollbackTo the release that a rollback would return to; null too where that is older than the journal
 */
public record AppHistory(
        String app, boolean canRollBack, @Nullable Integer rollbackTo, List<HistoryEntry> entries) {}
