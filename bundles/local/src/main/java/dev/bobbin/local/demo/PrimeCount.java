package dev.bobbin.local.demo;

import dev.bobbin.client.job.ShellCommand;
import dev.bobbin.client.job.ShellJob;
import dev.bobbin.client.yarn.ContainerLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The demo's job: each container counts the primes in one slice of the numbers, and then holds its place until its wave is
 * let go. While a wave fills the cluster nothing can be granted, so it is certain which scheduler granted which container.
 */
record PrimeCount(int waves, int waveSize, Path gates) {
    static final int SLICE = 100_000;

    /** Takes the slice, the size of a wave, and the directory of the gates. It waits for a minute at most. */
    private static final String SCRIPT = """
            set -e -o pipefail
            seq $((BOBBIN_INDEX * $1 + 1)) $((BOBBIN_INDEX * $1 + $1)) | factor | grep -c '^[0-9]*: [0-9]*$'
            until [ -e "$3/$((BOBBIN_INDEX / $2))" ]; do [ $SECONDS -lt 60 ] || exit 1; sleep 0.05; done
            """;

    private static final Pattern ANSWER = Pattern.compile("\\[\\d+] (\\d+)");

    ShellJob job(long memoryMb) {
        ShellCommand command = ShellCommand.of(
                "bash", "-c", SCRIPT, "primes", Integer.toString(SLICE), Integer.toString(waveSize), gates.toString());
        return new ShellJob(
                "primes",
                "default",
                Optional.empty(),
                "memory-mb=" + memoryMb,
                List.of(),
                Map.of(),
                ContainerLayout.of(waves * waveSize),
                Optional.empty(),
                Set.of(),
                command);
    }

    /** The last number that is looked at. */
    int limit() {
        return waves * waveSize * SLICE;
    }

    /** Lets the containers of a wave, counted from 0, end. */
    void release(int wave) throws IOException {
        Files.createFile(gates.resolve(Integer.toString(wave)));
    }

    /** Adds up the containers' answers. */
    static long total(String output) {
        return output.lines()
                .map(ANSWER::matcher)
                .filter(Matcher::matches)
                .mapToLong(answer -> Long.parseLong(answer.group(1)))
                .sum();
    }

    /** The right answer, by another method: the sieve of Eratosthenes. */
    static long primesUpTo(int limit) {
        BitSet composite = new BitSet(limit + 1);
        long primes = 0;
        for (int prime = 2; prime <= limit; prime = composite.nextClearBit(prime + 1)) {
            primes++;
            for (long multiple = (long) prime * prime; multiple <= limit; multiple += prime) {
                composite.set((int) multiple);
            }
        }
        return primes;
    }
}
