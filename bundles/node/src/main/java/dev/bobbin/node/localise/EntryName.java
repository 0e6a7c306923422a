package dev.bobbin.node.localise;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * A name in an archive. As to Linux, it is bytes in whatever encoding its maker used: decoding them would turn different names
 * into one.
 *
 * @param bytes one character for each
 */
record EntryName(String bytes) {
    private static final Path ROOT = Path.of("/");

    static EntryName of(byte[] bytes) {
        return new EntryName(new String(bytes, ISO_8859_1));
    }

    /** Absolute if the name is. */
    Path path() throws IOException {
        Path relative = relativePath();
        return bytes.startsWith("/") ? ROOT.resolve(relative) : relative;
    }

    /** Without leading slashes, which tar drops too. */
    Path relativePath() throws IOException {
        if (bytes.contains("\0")) {
            throw new IOException("'" + this + "' cannot be the name of a file");
        }
        Path path = Path.of("");
        for (String part : bytes.split("/", -1)) {
            if (!part.isEmpty()) {
                // Only by a URI does the JDK take a path's bytes as they are.
                URI escaped =
                        URI.create("file:///" + HexFormat.of().withPrefix("%").formatHex(part.getBytes(ISO_8859_1)));
                path = path.resolve(Path.of(escaped).getFileName());
            }
        }
        return path;
    }

    @Override
    public String toString() {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
