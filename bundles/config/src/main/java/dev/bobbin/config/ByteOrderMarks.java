package dev.bobbin.config;

/** Editors on Windows begin a file with one, and Java's decoders keep it. */
public final class ByteOrderMarks {
    private ByteOrderMarks() {}

    /** Removes them all, since the text may be several files joined. */
    public static String strip(String text) {
        return text.replace("\uFEFF", "");
    }
}
