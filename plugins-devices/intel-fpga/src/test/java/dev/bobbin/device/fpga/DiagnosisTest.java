package dev.bobbin.device.fpga;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testkit.TextFuzzer;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static Diagnosis.Board good(String alias, String file, String model) {
        return new Diagnosis.Board(alias, file, Optional.of(model), Optional.empty());
    }

    @Test
    void sectionsBetweenDashesMayBeMoreThanFour() {
        String output =
                IntStream.range(0, 12).mapToObj(number -> """
                        ------------------------- acl%1$d -------------------------
                        Vendor: Example Boards

                        Phys Dev Name  Status   Information

                        aclexample_a%1$dPassed   example_a (aclexample_a%1$d)
                                                PCIe dev_id = 2494, bus:slot.func = 02:00.00, Gen3 x8
                                                FPGA temperature = 51.5 degrees C.

                        DIAGNOSTIC_PASSED
                        ---------------------------------------------------------
                        """.formatted(number)).collect(Collectors.joining());

        assertThat(Diagnosis.parse(output)).hasSize(12).last().isEqualTo(good("acl11", "aclexample_a11", "example_a"));
    }

    @Test
    void aFailedBoardDoesNotTakeItsNeighboursName() {
        List<Diagnosis.Board> boards = Diagnosis.parse("""
                Device Name:
                acl0

                Physical Dev Name   Status            Information
                card0               Failed            Board name not available.
                DIAGNOSTIC_FAILED
                Device Name:
                acl1

                card1               Passed            Example Card (card1)
                DIAGNOSTIC_PASSED
                Device Name:
                acl2

                card2               Passed            Example Card (card2)
                ASP DIAGNOSTIC_FAILED
                """.replace("\n", "\r\n"));

        assertThat(boards).map(Diagnosis.Board::file).containsExactly("card0", "card1", "card2");
        assertThat(boards.get(0).fault().orElseThrow()).contains("Failed Board name not available.");
        assertThat(boards.get(1)).isEqualTo(good("acl1", "card1", "Example Card"));
        assertThat(boards.get(2).fault().orElseThrow()).contains("DIAGNOSTIC_FAILED");
    }

    @Test
    void theOldestReleasesPrintOnlyRows() {
        assertThat(Diagnosis.parse(
                        "Device Name    Status    Information\nacl0    Passed    Example Card\nDIAGNOSTIC_PASSED"))
                .containsExactly(good("acl0", "acl0", "Example Card"));
    }

    @Test
    void anyOutputGivesBoardsOrAClearError() {
        TextFuzzer.check(
                1,
                text -> Diagnosis.parse(text).stream().findAny().orElseThrow(),
                NoSuchElementException.class,
                "--- acl0 ---\naclx_a0 Passed x_a (aclx_a0)\nDIAGNOSTIC_PASSED\n");
        TextFuzzer.check(2, ListedBoard::parse, IllegalArgumentException.class, "acl0/243:0, acl1/243:1");
    }
}
