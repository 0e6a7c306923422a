package dev.bobbin.client.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LineSplitterTest {
    private final List<String> written = new ArrayList<>();

    @Test
    void holdsALineBackUntilItIsWhole() {
        LineSplitter lines = lines("[1] ");

        write(lines, "one\ntw");
        write(lines, "o");
        write(lines, "\n\nthree");
        lines.flush();

        assertThat(written).containsExactly("[1] one\n", "[1] two\n[1] \n", "[1] three\n");
    }

    @Test
    void addsAndChangesNothingWithoutAPrefix() {
        byte[] noise = new byte[100_000];
        new Random(1).nextBytes(noise);
        LineSplitter lines = lines("");

        for (int at = 0; at < noise.length; at += 1000) {
            lines.write(noise, at, 1000);
        }
        lines.flush();

        assertThat(String.join("", written).getBytes(StandardCharsets.ISO_8859_1))
                .isEqualTo(noise);
    }

    @Test
    void passesAnEndlessLineOnInPieces() {
        String endless = "x".repeat(LineSplitter.MAX_LINE_BYTES + 1);

        write(lines(""), endless);

        assertThat(written).containsExactly(endless);
    }

    private LineSplitter lines(String prefix) {
        return new LineSplitter(prefix, bytes -> written.add(new String(bytes, StandardCharsets.ISO_8859_1)));
    }

    private static void write(LineSplitter lines, String text) {
        lines.write(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
    }
}
