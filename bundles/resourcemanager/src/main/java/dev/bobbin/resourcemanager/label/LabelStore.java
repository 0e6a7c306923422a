package dev.bobbin.resourcemanager.label;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.daemon.state.StateFile;
import dev.bobbin.kernel.protocol.KernelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;

/** Keeps labels and attributes in the state directory. Thread-safe. */
public final class LabelStore {
    private static final String REMEDY = "start without labels and attributes";

    private final ClusterLoop loop;
    private final Path stateDirectory;
    private Labelling labelling;

    /** Puts what was stored in force. */
    public LabelStore(ClusterLoop loop, Path stateDirectory) throws IOException {
        this.loop = loop;
        this.stateDirectory = stateDirectory;
        labelling = read(stateDirectory);
        apply(labelling);
    }

    private static StateFile file(Path stateDirectory) {
        return new StateFile(
                stateDirectory.resolve("labels.properties"),
                "Node labels and attributes. Change them with: bobbin partitions",
                REMEDY);
    }

    public static Labelling read(Path stateDirectory) throws IOException {
        StateFile file = file(stateDirectory);
        try {
            return decode(file.read());
        } catch (IllegalArgumentException | IndexOutOfBoundsException | KernelException e) {
            throw StateFile.unreadable(file.path(), REMEDY);
        }
    }

    /** For the next term to put in force. */
    public static void write(Path stateDirectory, Labelling labelling) throws IOException {
        file(stateDirectory).write(encode(labelling));
    }

    /**
     * Puts an edit in force, and then stores it, since the cluster may refuse.
     *
     * @throws KernelException if it is refused or cannot be stored; nothing has then changed
     */
    synchronized void update(UnaryOperator<Labelling> edit) {
        Labelling next = edit.apply(labelling);
        apply(next);
        try {
            write(stateDirectory, next);
        } catch (IOException e) {
            apply(labelling);
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "Nothing has changed, because " + file(stateDirectory).path() + " could not be written: " + e);
        }
        labelling = next;
    }

    private void apply(Labelling next) {
        loop.run(cluster -> cluster.labels().apply(next));
    }

    /** A host comes last in its key, since it may hold any character. */
    private static Properties encode(Labelling labelling) {
        Properties stored = new Properties();
        labelling
                .exclusivity()
                .forEach((label, isExclusive) -> stored.setProperty("exclusive," + label, isExclusive.toString()));
        labelling
                .partitions()
                .forEach((node, label) -> stored.setProperty("partition," + node.port() + "," + node.host(), label));
        labelling
                .attributes()
                .forEach((host, own) ->
                        own.forEach((name, value) -> stored.setProperty("attribute," + name + "," + host, value)));
        return stored;
    }

    private static Labelling decode(Properties stored) {
        Map<String, Boolean> exclusivity = new HashMap<>();
        Map<NodeId, String> partitions = new HashMap<>();
        Map<String, Map<String, String>> attributes = new HashMap<>();
        for (String key : stored.stringPropertyNames()) {
            String[] parts = key.split(",", 3);
            String value = stored.getProperty(key, "");
            switch (parts[0]) {
                case "exclusive" -> exclusivity.put(parts[1], !value.equals("false"));
                case "partition" -> partitions.put(new NodeId(parts[2], Integer.parseInt(parts[1])), value);
                case "attribute" ->
                    attributes
                            .computeIfAbsent(parts[2], host -> new HashMap<>())
                            .put(parts[1], value);
                default -> throw new IllegalArgumentException(key);
            }
        }
        return new Labelling(exclusivity, partitions, attributes);
    }
}
