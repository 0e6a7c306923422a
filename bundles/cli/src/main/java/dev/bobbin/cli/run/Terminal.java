package dev.bobbin.cli.run;

import dev.bobbin.client.job.JobListener;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** This process's own standard output and error, without buffer or character set. */
final class Terminal implements JobListener {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final OutputStream err = new FileOutputStream(FileDescriptor.err);

    /** One lock for both, since they may be one pipe, which would mix long writes. */
    @Override
    public synchronized void write(Channel channel, byte[] lines) throws IOException {
        (channel == Channel.STDOUT ? out : err).write(lines);
    }

    /** Takes no lock: the job must go on while a pager holds up its output. */
    @Override
    public void notice(String message) {
        System.err.print("bobbin: " + message.replace("\n", "\n        ") + "\n");
    }
}
