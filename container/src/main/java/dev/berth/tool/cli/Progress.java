package dev.berth.tool.cli;

import dev.berth.core.config.Words;
import java.io.InputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.ProxyInputStream;
import picocli.CommandLine.Help.Ansi;

/**
 * Prints to standard error how much of a stream has been read. On a terminal it updates one line. Elsewhere it prints a
 * line for every 25%, and only for a large stream.
 */
final class Progress extends ProxyInputStream {
    private static final long LARGE_BYTES = 32 << 20;

    private final boolean terminal = Ansi.AUTO.enabled();
    private final String label;
    private final long size;
    private final String endMessage;
    private long bytesRead;
    private long percentShown;

    /** The size is -1 where it is unknown. */
    Progress(InputStream in, String label, long size, String endMessage) {
        super(in);
        this.label = Words.plain(label + (size < 0 ? "" : ", " + FileUtils.byteCountToDisplaySize(size)));
        this.size = size;
        this.endMessage = endMessage;
        System.err.print(this.label + (terminal ? "" : System.lineSeparator()));
    }

    @Override
    protected void afterRead(int count) {
        if (count < 0) {
            System.err.println((terminal ? System.lineSeparator() : "") + endMessage);
            return;
        }
        bytesRead += count;
        long step = terminal ? 1 : 25;
        long percent = size <= 0 ? 0 : bytesRead * 100 / size / step * step;
        if (percent > percentShown && (terminal || size >= LARGE_BYTES)) {
            percentShown = percent;
            System.err.print(
                    terminal ? "\r" + label + ": " + percent + "%" : "  " + percent + "%" + System.lineSeparator());
        }
    }
}
