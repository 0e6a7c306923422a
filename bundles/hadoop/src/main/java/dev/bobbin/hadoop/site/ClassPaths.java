package dev.bobbin.hadoop.site;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads class paths as operators write them. */
public final class ClassPaths {
    private ClassPaths() {}

    /** Entries are separated by colons or commas, and {@code DIR/*} stands for the jars in a directory. */
    public static List<URL> expand(String classPath) throws IOException {
        List<Path> entries = new ArrayList<>();
        for (String text : classPath.split("[:,]", -1)) {
            Path entry = Path.of(text.strip()).toAbsolutePath();
            Path directory = entry.getParent();
            if (entry.endsWith("*") && directory != null && Files.isDirectory(directory)) {
                try (Stream<Path> files = Files.list(directory)) {
                    files.filter(file -> file.toString().endsWith(".jar"))
                            .sorted()
                            .forEach(entries::add);
                }
            } else if (!text.isBlank()) {
                entries.add(entry);
            }
        }
        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            urls.add(entry.toUri().toURL());
        }
        return urls;
    }
}
