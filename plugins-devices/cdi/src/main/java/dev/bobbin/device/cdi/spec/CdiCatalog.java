package dev.bobbin.device.cdi.spec;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The entries of all files at one moment. */
public final class CdiCatalog {
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();

    /**
     * A name that can be asked for.
     *
     * @param common the edits at the top of its file
     */
    public record Entry(String kind, String name, Path file, CdiEdits common, CdiEdits own) {
        /** As in {@code vendor.com/class=name}. */
        public String qualifiedName() {
            return kind + "=" + name;
        }

        /** Why no container can have it. */
        public Optional<String> objection() {
            return Stream.concat(own.objections().stream(), common.objections().stream())
                    .findFirst();
        }
    }

    CdiCatalog() {}

    /** A later folder's entry takes the place of an earlier one's. In one folder neither can be preferred. */
    void add(Path file, CdiSpec spec, CdiEdits doubt) {
        spec.entries().forEach((name, own) -> {
            String qualified = spec.kind() + "=" + name;
            Entry earlier = entries.get(qualified);
            CdiEdits edits = doubt.and(own);
            if (earlier != null && Objects.equals(earlier.file().getParent(), file.getParent())) {
                edits = CdiEdits.objection("both " + earlier.file() + " and " + file + " define it")
                        .and(earlier.own())
                        .and(own);
            }
            entries.put(qualified, new Entry(spec.kind(), name, file, spec.common(), edits));
        });
    }

    void addFault(String cause) {
        faults.add(cause);
    }

    public List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    /** One for each file that cannot be used. */
    public List<String> faults() {
        return List.copyOf(faults);
    }

    /**
     * The edits for these qualified names, with those at the top of each file applied once.
     *
     * @throws IOException if no file has one of them
     */
    public CdiEdits editsOf(List<String> names) throws IOException {
        CdiEdits all = CdiEdits.NONE;
        Set<Path> files = new HashSet<>();
        for (String name : names) {
            Entry entry = entries.get(name);
            if (entry == null) {
                throw new IOException("no CDI file defines " + name + (faults.isEmpty() ? "" : "; " + faults.get(0)));
            }
            all = all.and(files.add(entry.file()) ? entry.common() : CdiEdits.NONE)
                    .and(entry.own());
        }
        return all.named(names);
    }
}
