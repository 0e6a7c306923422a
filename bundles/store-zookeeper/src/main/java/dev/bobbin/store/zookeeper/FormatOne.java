package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreView;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the znodes of format 1, for its migration. An entry there is in the clear: {@code v} and its value, or {@code p} and where its parts are. */
record FormatOne(Znodes znodes) implements StoreView {
    private static final int BUCKETS = 64;
    private static final Pattern FOLDER = Pattern.compile("bucket\\d+|parts");
    private static final Pattern PARTED = Pattern.compile("p([\\w-]+) (\\d{1,9})");

    private String root() {
        return znodes.settings().storePath();
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        Optional<byte[]> entry = znodes.data(
                root() + "/bucket" + Math.floorMod(key.hashCode(), BUCKETS) + "/" + URLEncoder.encode(key, UTF_8));
        return entry.isEmpty() ? entry : Optional.of(value(key, entry.get()));
    }

    /** All entries, as changes that would store them. */
    Map<String, Optional<byte[]>> entries() throws IOException {
        List<String> paths = new ArrayList<>();
        for (int number = 0; number < BUCKETS; number++) {
            paths.addAll(znodes.descendants(root() + "/bucket" + number, 1));
        }
        Map<String, Optional<byte[]>> entries = new HashMap<>();
        for (Map.Entry<String, byte[]> znode : znodes.data(paths).entrySet()) {
            String key =
                    URLDecoder.decode(znode.getKey().substring(znode.getKey().lastIndexOf('/') + 1), UTF_8);
            entries.put(key, Optional.of(value(key, znode.getValue())));
        }
        return entries;
    }

    private byte[] value(String key, byte[] entry) throws IOException {
        if (entry.length > 0 && entry[0] == 'v') {
            return Arrays.copyOfRange(entry, 1, entry.length);
        }
        Matcher parts = PARTED.matcher(new String(entry, UTF_8));
        if (!parts.matches()) {
            throw Store.damaged(znodes.settings().toString(), "its entry " + key + " cannot be read");
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (int index = 0; index < Integer.parseInt(parts.group(2)); index++) {
            whole.writeBytes(znodes.data(root() + "/parts/" + parts.group(1) + "." + index)
                    .orElseThrow(
                            () -> Store.damaged(znodes.settings().toString(), "a part of " + key + " is missing")));
        }
        return whole.toByteArray();
    }

    /** What is left of it, each znode after its children. */
    List<String> remains() throws IOException {
        List<String> paths = new ArrayList<>();
        for (String name : znodes.children(root())) {
            if (FOLDER.matcher(name).matches()) {
                paths.addAll(znodes.descendants(root() + "/" + name, 1));
                paths.add(root() + "/" + name);
            }
        }
        return paths;
    }
}
