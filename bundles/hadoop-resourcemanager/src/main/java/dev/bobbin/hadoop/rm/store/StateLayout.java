package dev.bobbin.hadoop.rm.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one of Hadoop's three state stores names its entries. The common names are those of the store in LevelDB. */
sealed interface StateLayout {
    String VERSION = "RMVersionNode";
    String EPOCH = "EpochNode";
    String MASTER_KEYS = "AMRMTokenSecretManagerRoot";
    String APPLICATIONS = "RMAppRoot/";
    String DELEGATION = "RMDTSecretManagerRoot/";
    String DELEGATION_KEY = DELEGATION + "DelegationKey_";
    String DELEGATION_TOKEN = DELEGATION + "RMDelegationToken_";
    String SEQUENCE = DELEGATION + "RMDTSequentialNumber";

    /** The minor version that Hadoop 3.5.0 gives it. */
    int minorVersion();

    /** The entries by their common names, without those that only hold others. */
    SortedMap<String, byte[]> toCommon(SortedMap<String, byte[]> stored);

    /** An entry as it is stored. */
    Map.Entry<String, byte[]> toStored(String name, byte[] value) throws IOException;

    /** The stored names that the few entries of a stamp may have. */
    default List<String> namesInStamp() {
        return List.of(VERSION, EPOCH, MASTER_KEYS);
    }

    /** {@code LeveldbRMStateStore}. */
    record InLevelDb() implements StateLayout {
        @Override
        public int minorVersion() {
            return 1;
        }

        /** Hadoop leaves attempts behind when it removes an application from this store. */
        @Override
        public SortedMap<String, byte[]> toCommon(SortedMap<String, byte[]> stored) {
            SortedMap<String, byte[]> entries = new TreeMap<>(stored);
            entries.keySet()
                    .removeIf(name -> name.contains("/appattempt_")
                            && !stored.containsKey(name.substring(0, name.lastIndexOf('/'))));
            return entries;
        }

        @Override
        public Map.Entry<String, byte[]> toStored(String name, byte[] value) {
            return Map.entry(name, value);
        }
    }

    /** {@code FileSystemRMStateStore}. */
    record InFiles() implements StateLayout {
        /** An update that is complete, and has yet to take the place of its file. */
        static final String UPDATE = ".new";

        private static final String MASTER_KEYS_FILE = MASTER_KEYS + "/AMRMTokenSecretManagerNode";
        private static final String SEQUENCE_FILE = DELEGATION + "RMDTSequenceNumber_";

        @Override
        public int minorVersion() {
            return 3;
        }

        @Override
        public SortedMap<String, byte[]> toCommon(SortedMap<String, byte[]> stored) {
            SortedMap<String, byte[]> entries = new TreeMap<>();
            // An update sorts after its file.
            stored.forEach((file, value) -> {
                if (!file.endsWith(FileTree.DRAFT) && !file.startsWith(SEQUENCE_FILE)) {
                    entries.put(
                            file.replaceFirst("\\.new$", "")
                                    .replace(MASTER_KEYS_FILE, MASTER_KEYS)
                                    .replaceFirst("/(application_[^/]+)/\\1$", "/$1"),
                            value);
                }
            });
            // The number is in a file's name, and each start of Hadoop leaves one more such file.
            stored.keySet().stream()
                    .filter(file -> file.startsWith(SEQUENCE_FILE) && !file.endsWith(FileTree.DRAFT))
                    .mapToInt(file -> Integer.parseInt(file.substring(SEQUENCE_FILE.length())))
                    .max()
                    .ifPresent(last -> entries.put(
                            SEQUENCE,
                            ByteBuffer.allocate(Integer.BYTES).putInt(last).array()));
            return entries;
        }

        @Override
        public Map.Entry<String, byte[]> toStored(String name, byte[] value) {
            return name.equals(SEQUENCE)
                    ? Map.entry(SEQUENCE_FILE + ByteBuffer.wrap(value).getInt(), new byte[0])
                    : Map.entry(
                            name.replace(MASTER_KEYS, MASTER_KEYS_FILE).replaceFirst("/(application_[^/]+)$", "/$1/$1"),
                            value);
        }

        @Override
        public List<String> namesInStamp() {
            return Stream.of(VERSION, EPOCH, MASTER_KEYS_FILE)
                    .flatMap(file -> Stream.of(file, file + UPDATE))
                    .toList();
        }
    }

    /**
     * {@code ZKRMStateStore}. To keep lists of children short, it may split the last digits of a name off into a level of their own. A store
     * holds each entry as it was split when it was written.
     *
     * @param applicationSplit how many digits to split off an application's id
     * @param tokenSplit the same for a delegation token's number
     */
    record InZnodes(int applicationSplit, int tokenSplit, long largestZnode) implements StateLayout {
        private static final String KEYS = DELEGATION + "RMDTMasterKeysRoot/";
        private static final String TOKENS = DELEGATION + "RMDelegationTokensRoot/";
        private static final String SPLIT_APPLICATIONS = APPLICATIONS + "HIERARCHIES/";
        private static final Pattern HOLDER =
                Pattern.compile(APPLICATIONS + "HIERARCHIES(/\\d(/[^/]+)?)?|" + TOKENS + "\\d(/[^/]+)?");

        @Override
        public int minorVersion() {
            return 5;
        }

        @Override
        public SortedMap<String, byte[]> toCommon(SortedMap<String, byte[]> stored) {
            SortedMap<String, byte[]> entries = new TreeMap<>();
            stored.forEach((path, value) -> {
                // Hadoop makes these two before it has anything to put in them.
                boolean isUnset = value.length == 0 && (path.equals(MASTER_KEYS) || path.equals(SEQUENCE));
                if (!isUnset && !HOLDER.matcher(path).matches()) {
                    entries.put(
                            path.replaceFirst("^" + SPLIT_APPLICATIONS + "\\d/([^/]+)/", APPLICATIONS + "$1")
                                    .replaceFirst("^" + TOKENS + "\\d/([^/]+)/", DELEGATION + "$1")
                                    .replace(TOKENS, DELEGATION)
                                    .replace(KEYS, DELEGATION),
                            value);
                }
            });
            return entries;
        }

        @Override
        public Map.Entry<String, byte[]> toStored(String name, byte[] value) throws IOException {
            if (value.length > largestZnode) {
                throw new IOException(name + " has " + value.length
                        + " bytes, more than yarn.resourcemanager.zk-max-znode-size.bytes");
            }
            return Map.entry(pathOf(name), value);
        }

        private String pathOf(String name) {
            if (name.startsWith(APPLICATIONS) && applicationSplit > 0) {
                String[] levels = name.split("/", -1);
                return SPLIT_APPLICATIONS
                        + split(levels[1], applicationSplit)
                        + (levels.length > 2 ? "/" + levels[2] : "");
            }
            if (name.startsWith(DELEGATION_TOKEN) && tokenSplit > 0) {
                int number = Integer.parseInt(name.substring(DELEGATION_TOKEN.length()));
                return TOKENS + split(String.format(Locale.ROOT, "RMDelegationToken_%04d", number), tokenSplit);
            }
            return name.startsWith(DELEGATION_TOKEN) || name.startsWith(DELEGATION_KEY)
                    ? name.replace(DELEGATION, name.startsWith(DELEGATION_KEY) ? KEYS : TOKENS)
                    : name;
        }

        private static String split(String name, int digits) {
            int cut = name.length() - digits;
            return digits + "/" + name.substring(0, cut) + "/" + name.substring(cut);
        }
    }
}
