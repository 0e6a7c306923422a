package dev.bobbin.config;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Writes files in Hadoop's format. */
public final class SiteFiles {
    private static final Pattern NOT_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

    private SiteFiles() {}

    /**
     * Replaces a file in one step, and makes its directory if need be. Properties are sorted by name. The format has no
     * escape for {@code ${name}}, so readers will expand it.
     *
     * @throws IllegalArgumentException for a character that XML cannot carry
     */
    public static void write(Path file, Map<String, String> properties) throws IOException {
        StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration>\n");
        new TreeMap<>(properties).forEach((key, value) -> {
            if (!canCarry(key + value)) {
                throw new IllegalArgumentException("The property " + key + " has a character that XML cannot carry");
            }
            xml.append("  <property>\n    <name>").append(escape(key)).append("</name>\n");
            xml.append("    <value>").append(escape(value)).append("</value>\n  </property>\n");
        });
        xml.append("</configuration>\n");
        Files.createDirectories(file.toAbsolutePath().getParent());
        AtomicFiles.writeKeepingMode(file, xml.toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Whether XML has a way to write each character of a text. */
    public static boolean canCarry(String text) {
        return !NOT_XML.matcher(text).find();
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\r", "&#13;");
    }
}
