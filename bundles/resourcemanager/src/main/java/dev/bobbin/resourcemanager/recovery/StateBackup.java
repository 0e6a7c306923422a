package dev.bobbin.resourcemanager.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.daemon.store.Store;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Copies a store, with the files that go with it, to one zip file and back. The file is the same for both kinds of store. Thread-safe. */
public final class StateBackup {
    private static final String ENTRIES = "store/";
    private static final String FILES = "files/";

    private static final String FORMAT = "format";

    private final Store store;
    private final Path stateDirectory;

    /** The store stays the caller's to close. */
    public StateBackup(Store store, Path stateDirectory) {
        this.store = store;
        this.stateDirectory = stateDirectory;
    }

    /** Replaces the state directory's backup by one of the store as it is between two commits, and returns its file. */
    public synchronized Path write() throws IOException {
        Map<String, byte[]> members = new LinkedHashMap<>();
        store.read("").forEach((key, value) -> {
            if (isRecord(key)) {
                members.put(ENTRIES + key, value);
            }
        });
        new StateFolderMirror(stateDirectory)
                .readFiles()
                .forEach((name, content) -> members.put(FILES + name, content));
        members.put(FORMAT, Integer.toString(Store.FORMAT).getBytes(UTF_8));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> member : members.entrySet()) {
                zip.putNextEntry(new ZipEntry(member.getKey()));
                zip.write(member.getValue());
            }
        }
        Path file = stateDirectory.resolve("backup.zip").toAbsolutePath();
        AtomicFiles.write(file, bytes.toByteArray());
        return file;
    }

    /** The others say where a store is in force, or are another form of the files. */
    private static boolean isRecord(String key) {
        return !key.equals(TransferMark.KEY) && !StateFolderMirror.owns(key);
    }

    /**
     * Puts a backup in the place of the state of a stopped ResourceManager. If that is cut short, no term begins on the store until it has been repeated.
     *
     * @param share makes the files durable wherever else they are kept
     */
    public synchronized void restore(Path file, ApplicationStore.Saver share) throws IOException {
        Map<String, byte[]> members = unpack(file);
        Map<String, byte[]> entries = beneath(ENTRIES, members);
        if (store == Store.NONE && !entries.isEmpty()) {
            throw new IOException(
                    file
                            + " has a store, and this ResourceManager keeps none. Set yarn.resourcemanager.recovery.enabled to true.");
        }
        long epoch = Math.max(Epochs.last(store), Epochs.last(key -> Optional.ofNullable(entries.get(key))));
        store.commit(
                Map.of(ApplicationStore.RESTORING, Optional.of(file.toString().getBytes(UTF_8))));

        Map<String, Optional<byte[]>> changes = new LinkedHashMap<>();
        store.read("").keySet().stream()
                .filter(StateBackup::isRecord)
                .forEach(key -> changes.put(key, Optional.empty()));
        entries.forEach((key, value) -> changes.put(key, Optional.of(value)));
        changes.keySet().removeAll(Set.of(ApplicationStore.RESTORING, ApplicationStore.EPOCH));
        store.commit(changes);
        new StateFolderMirror(stateDirectory).replaceFiles(beneath(FILES, members));
        share.save();
        Epochs.setLast(store, epoch);
        Epochs.skip(store);
        store.commit(Map.of(ApplicationStore.RESTORING, Optional.empty()));
    }

    private static Map<String, byte[]> unpack(Path file) throws IOException {
        Map<String, byte[]> members = new TreeMap<>();
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)));
                ZipFile index = new ZipFile(file.toFile())) {
            for (ZipEntry member = zip.getNextEntry(); member != null; member = zip.getNextEntry()) {
                members.put(member.getName(), zip.readAllBytes());
            }
            // The checksums do not cover the names.
            if (!members.keySet().equals(index.stream().map(ZipEntry::getName).collect(Collectors.toSet()))) {
                throw notABackup(file);
            }
        } catch (ZipException | EOFException | IllegalArgumentException e) {
            throw notABackup(file);
        }
        String format = new String(members.getOrDefault(FORMAT, new byte[0]), UTF_8);
        if (!format.matches("\\d{1,9}")) {
            throw notABackup(file);
        }
        Store.requireFormat(file.toString(), Integer.parseInt(format));
        if (!members.keySet().stream().allMatch(StateBackup::isMember)) {
            throw notABackup(file);
        }
        return members;
    }

    private static boolean isMember(String name) {
        return name.equals(FORMAT)
                || (name.startsWith(ENTRIES) && isRecord(name.substring(ENTRIES.length())))
                || (name.startsWith(FILES) && StateFolderMirror.isFile(name.substring(FILES.length())));
    }

    private static IOException notABackup(Path file) {
        return new IOException(file + " is damaged, or is not from 'bobbin store backup'. Nothing has been changed.");
    }

    private static Map<String, byte[]> beneath(String folder, Map<String, byte[]> members) {
        return members.entrySet().stream()
                .filter(member -> member.getKey().startsWith(folder))
                .collect(Collectors.toMap(member -> member.getKey().substring(folder.length()), Map.Entry::getValue));
    }
}
