package dev.bobbin.device.fpga;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The digest of what each board was last programmed with, for as long as that can be trusted. It has a file for each. Thread-safe. */
record BoardContents(Path folder) {
    /** Empty if it is not known. A file that was cut short matches no bitstream. */
    String of(String board) {
        try {
            return Files.readString(fileOf(board));
        } catch (IOException unknown) {
            return "";
        }
    }

    void remember(String board, String digest) throws IOException {
        Files.writeString(fileOf(board), digest);
    }

    void forget(String board) throws IOException {
        Files.deleteIfExists(fileOf(board));
    }

    void forgetAllBut(List<String> boards) throws IOException {
        List<Path> kept = boards.stream().map(this::fileOf).toList();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(each -> !kept.contains(each)).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    private Path fileOf(String board) {
        return folder.resolve(URLEncoder.encode(board, StandardCharsets.UTF_8) + ".sha256");
    }
}
