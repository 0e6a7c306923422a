package dev.bobbin.device.cdi.spec;

import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The folders of CDI files. It keeps a copy of each good file, so that the devices of one that goes bad stay known. Thread-safe. */
public final class CdiFolders {
    private static final String SETTING = "bobbin.nodemanager.cdi.dirs";
    private static final List<String> USUAL = List.of("/etc/cdi", "/var/run/cdi");
    private static final int MOST_MEBIBYTES = 8;

    private final List<Path> folders;
    private final Path copies;

    /** In rising order of precedence. */
    public static List<Path> named(Settings settings) {
        return settings.parse(
                        SETTING,
                        unused -> settings.list(SETTING).stream()
                                .map(CdiFolders::absolute)
                                .toList())
                .orElse(USUAL.stream().map(Path::of).toList());
    }

    private static Path absolute(String folder) {
        if (!folder.startsWith("/")) {
            throw new IllegalArgumentException("'" + folder + "' is no absolute path");
        }
        return Path.of(folder);
    }

    public CdiFolders(List<Path> folders, DeviceHost host) throws IOException {
        this.folders = folders;
        copies = Files.createDirectories(host.stateFolder().resolve("cdi"));
    }

    /** The entries of the wanted kinds, as the files are now. */
    public CdiCatalog read(Predicate<String> isWanted) throws IOException {
        CdiCatalog catalog = new CdiCatalog();
        for (Path folder : folders) {
            try {
                for (Path file : filesIn(folder)) {
                    read(file, isWanted, catalog);
                }
            } catch (AccessDeniedException e) {
                catalog.addFault(e.getFile() + " cannot be read by the NodeManager's user");
            }
        }
        return catalog;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            file.getFileName().toString().matches(".*\\.(json|yaml)") && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        }
    }

    private synchronized void read(Path file, Predicate<String> isWanted, CdiCatalog catalog) throws IOException {
        Path copy = copies.resolve(UUID.nameUUIDFromBytes(file.toString().getBytes(StandardCharsets.UTF_8))
                .toString());
        try {
            byte[] bytes = bytesOf(file);
            YamlValue document = YamlValue.parse(bytes);
            if (isWanted.test(CdiSpec.kindOf(document))) {
                catalog.add(file, CdiSpec.read(document), CdiEdits.NONE);
                keep(bytes, copy);
            }
        } catch (IllegalArgumentException e) {
            String cause = file + ": " + e.getMessage();
            catalog.addFault(cause);
            lastGood(copy)
                    .filter(spec -> isWanted.test(spec.kind()))
                    .ifPresent(spec -> catalog.add(file, spec, CdiEdits.objection(cause)));
        }
    }

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes((MOST_MEBIBYTES << 20) + 1);
            if (bytes.length > MOST_MEBIBYTES << 20) {
                throw new IllegalArgumentException("it is larger than " + MOST_MEBIBYTES + " MiB");
            }
            return bytes;
        } catch (IOException e) {
            throw new IllegalArgumentException("it cannot be read (" + e + ")", e);
        }
    }

    private void keep(byte[] bytes, Path copy) throws IOException {
        if (!Files.exists(copy) || !Arrays.equals(bytes, Files.readAllBytes(copy))) {
            Files.move(
                    Files.write(Files.createTempFile(copies, "draft", ""), bytes),
                    copy,
                    StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Optional<CdiSpec> lastGood(Path copy) {
        try {
            return Optional.of(CdiSpec.read(YamlValue.parse(bytesOf(copy))));
        } catch (IllegalArgumentException neverGood) {
            return Optional.empty();
        }
    }
}
