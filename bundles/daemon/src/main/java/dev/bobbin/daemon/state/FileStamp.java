package dev.bobbin.daemon.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/**
 * Tells one state of a file from another. Links are followed.
 *
 * @param identity changes when another file is moved into its place
 */
public record FileStamp(long size, FileTime modified, String identity) {
    private static final FileStamp MISSING = new FileStamp(0, FileTime.fromMillis(0), "");

    public static FileStamp of(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return new FileStamp(
                    attributes.size(), attributes.lastModifiedTime(), String.valueOf(attributes.fileKey()));
        } catch (IOException e) {
            return MISSING;
        }
    }
}
