package dev.bobbin.testkit;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;

/** Damages texts at random, to find out whether a parser gives a value or a clear error for anything. */
public final class TextFuzzer {
    private static final List<String> EDGE_CASES = List.of(
            "",
            " ",
            "\t",
            "\r\n",
            "\0",
            "\uFEFF",
            "\u00A0",
            "\uD800",
            "\u0663",
            "-",
            "-1",
            ".",
            "1e999",
            "2147483648",
            "9223372036854775808",
            "9".repeat(400),
            "\"",
            "%s",
            "(",
            ")",
            "(".repeat(5000),
            ",",
            ":",
            "=",
            "/",
            "<",
            ">",
            "&",
            "#");

    private TextFuzzer() {}

    /** Reads a text. */
    @FunctionalInterface
    public interface Parser {
        /** May refuse it. */
        Object parse(String text) throws Exception;
    }

    /**
     * Feeds a parser some thousand mutated copies of good samples, the same ones for the same seed.
     *
     * @param refusal exactly the class of the exception by which it refuses a text
     * @throws AssertionError if it throws anything else or gives no message, or if it took all copies or none
     */
    public static void check(long seed, Parser parser, Class<? extends Exception> refusal, String... samples) {
        Random random = new Random(seed);
        Set<Boolean> outcomes = new HashSet<>();
        for (int copy = 0; copy < 5000; copy++) {
            String text = mutate(samples[copy % samples.length], random);
            try {
                parser.parse(text);
                outcomes.add(true);
            } catch (Exception | StackOverflowError fault) {
                if (fault.getClass() != refusal
                        || Objects.toString(fault.getMessage(), "").isBlank()) {
                    throw new AssertionError(String.format("No clear refusal of '%.500s'", text), fault);
                }
                outcomes.add(false);
            }
        }
        if (outcomes.size() < 2) {
            throw new AssertionError("The parser " + (outcomes.contains(true) ? "refused" : "took") + " nothing");
        }
    }

    private static String mutate(String sample, Random random) {
        StringBuilder text = new StringBuilder(sample);
        for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            int from = random.nextInt(sample.length());
            text.replace(
                    at,
                    at + random.nextInt(4),
                    random.nextBoolean()
                            ? EDGE_CASES.get(random.nextInt(EDGE_CASES.size()))
                            : sample.substring(from, Math.min(sample.length(), from + random.nextInt(30))));
        }
        return text.toString();
    }
}
