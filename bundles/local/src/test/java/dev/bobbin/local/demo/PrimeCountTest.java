package dev.bobbin.local.demo;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrimeCountTest {
    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1", "25, 9", "97, 25", "1000000, 78498"})
    void theSieveGivesTheKnownCounts(int limit, long primes) {
        assertThat(PrimeCount.primesUpTo(limit)).isEqualTo(primes);
    }

    @Test
    void addsUpTheAnswersAndNotTheirPrefixes() {
        assertThat(PrimeCount.total("[1] 8392\n[0] 9592\n")).isEqualTo(17_984);
    }
}
