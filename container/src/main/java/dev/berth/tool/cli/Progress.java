package dev.berth.tool.cli;

import dev.berth.core.config.Words;
import java.io.InputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.ProxyInputStream;
import picocli.CommandLine.Help.Ansi;

/** Tells standard error how much of a stream has been read: in one changing line on a terminal, else by quarters. */
final class Progress extends ProxyInputStream {
    private static final long LARGE = 32 << 20;

    private final boolean terminal = Ansi.AUTO.enabled();
    private final String label;
    private final long size;
    private final String atEnd;
    private long done;
    private long shown;

    /** The size is -1 where it is unknown. */
    Progress(InputStream in, String label, long size, String atEnd) {
        super(in);
        this.label = Words.plain(label + (size < 0 ? "" : ", " + FileUtils.byteCountToDisplaySize(size)));
        this.size = size;
        this.atEnd = atEnd;
        System.err.print(this.label + (terminal ? "" : System.lineSeparator()));
    }

    @Override
    protected void afterRead(int count) {
        if (count < 0) {
            System.err.println((terminal ? System.lineSeparator() : "") + atEnd);
            return;
        }
        done += count;
        long step = terminal ? 1 : 25;
        long percent = size <= 0 ? 0 : done * 100 / size / step * step;
        if (percent > shown && (terminal || size >= LARGE)) {
            shown = percent;
            System.err.print(
                    terminal ? "\r" + label + ": " + percent + "%" : "  " + percent + "%" + System.lineSeparator());
        }
    }
}
