package dev.bobbin.hadoop.rm.store;

import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.daemon.store.Store;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.thirdparty.protobuf.Message;

/** The files in which Hadoop keeps labels, or attributes: a mirror of them at its last start, and a log of the edits since. */
record EditLogStore(Store files, String name) {
    /** Reads a part of a file, and gives the labelling with it. */
    @FunctionalInterface
    interface Step {
        Labelling apply(Labelling before, InputStream in) throws IOException;
    }

    /**
     * Empty if there are no such files.
     *
     * @param edits by the number that stands before each in the log
     */
    Optional<Labelling> read(Labelling before, Step mirror, List<Step> edits) throws IOException {
        Optional<byte[]> older = files.get(name + ".mirror.old");
        Optional<byte[]> mirrored = files.get(name + ".mirror").or(() -> older);
        Optional<byte[]> log = files.get(name + ".editlog");
        if (mirrored.isEmpty() && log.isEmpty()) {
            return Optional.empty();
        }
        Decoding decoding = new Decoding(files.place());
        Labelling atStart = mirrored.isEmpty()
                ? before
                : decoding.entry(
                        name + ".mirror", () -> mirror.apply(before, new ByteArrayInputStream(mirrored.get())));
        return Optional.of(decoding.entry(name + ".editlog", () -> replay(atStart, log.orElse(new byte[0]), edits)));
    }

    private static Labelling replay(Labelling before, byte[] log, List<Step> edits) throws IOException {
        Labelling labelling = before;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(log));
        // Like Hadoop, this passes over a last edit that ends within its number.
        while (in.available() >= Integer.BYTES) {
            int kind = in.readInt();
            if (kind < 0 || kind >= edits.size()) {
                throw new IOException("there is no edit of kind " + kind);
            }
            labelling = edits.get(kind).apply(labelling, in);
        }
        return labelling;
    }

    /** The next message of a file. */
    static <M> M next(org.apache.hadoop.thirdparty.protobuf.Parser<M> parser, InputStream in) throws IOException {
        if (in.available() == 0) {
            throw new EOFException("it ends too soon");
        }
        return parser.parseDelimitedFrom(in);
    }

    /** The old log goes first, so that it is never replayed on the new mirror. */
    void write(List<Message> mirror, Map<Integer, Message> edits) throws IOException {
        ByteArrayOutputStream mirrored = new ByteArrayOutputStream();
        for (Message message : mirror) {
            message.writeDelimitedTo(mirrored);
        }
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        for (Map.Entry<Integer, Message> edit : edits.entrySet()) {
            new DataOutputStream(log).writeInt(edit.getKey());
            edit.getValue().writeDelimitedTo(log);
        }
        files.commit(Map.of(name + ".editlog", Optional.empty()));
        files.commit(Map.of(name + ".mirror", Optional.of(mirrored.toByteArray())));
        files.commit(Map.of(name + ".editlog", Optional.of(log.toByteArray())));
    }
}
