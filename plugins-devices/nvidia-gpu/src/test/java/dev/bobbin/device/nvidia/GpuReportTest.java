package dev.bobbin.device.nvidia;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bobbin.testkit.TextFuzzer;
import java.io.IOException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuReportTest {
    private static Gpu parse(String more) throws IOException {
        return GpuReport.parse(Reports.of(Reports.gpu(3, more))).get(0);
    }

    @Test
    void anOldDriverKnowsNothingOfMigOrResets() throws IOException {
        assertThat(parse(""))
                .isEqualTo(new Gpu(
                        3,
                        "GPU-3",
                        "Model T",
                        OptionalInt.of(16384),
                        OptionalInt.of(30),
                        false,
                        List.of(),
                        Optional.empty()));
    }

    @Test
    void whatANewDriverCannotTellIsNoFault() throws IOException {
        Gpu gpu = parse("""
                <mig_mode><current_mig>N/A</current_mig></mig_mode>
                <mig_devices>None</mig_devices>
                <gpu_reset_status><reset_required>Requested functionality has been deprecated</reset_required></gpu_reset_status>
                <gpu_recovery_action>None</gpu_recovery_action>
                <remapped_rows>N/A</remapped_rows>
                <fb_memory_usage><total>N/A</total></fb_memory_usage>
                <utilization><gpu_util>N/A</gpu_util></utilization>
                """);

        assertThat(gpu)
                .isEqualTo(new Gpu(
                        3,
                        "GPU-3",
                        "Model T",
                        OptionalInt.empty(),
                        OptionalInt.empty(),
                        false,
                        List.of(),
                        Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource({
        "<gpu_reset_status><reset_required>Yes</reset_required></gpu_reset_status>, needs a reset",
        "<gpu_recovery_action>Node Reboot</gpu_recovery_action>, Node Reboot",
        "<remapped_rows><remapped_row_failure>Yes</remapped_row_failure></remapped_rows>, faulty row",
        "<compute_mode>Prohibited</compute_mode>, no process may compute",
        "<temperature><gpu_temp>GPU is lost</gpu_temp></temperature>, does not answer"
    })
    void aFaultIsNamed(String symptom, String cause) throws IOException {
        assertThat(parse(symptom).fault().orElseThrow()).contains(cause);
    }

    @Test
    void neitherWarningsNorTheNameOfAProcessSpoilIt() throws IOException {
        String process =
                "<processes><process_info><process_name>a <b> & \u0001</process_name></process_info></processes>";

        assertThat(GpuReport.parse(
                        "WARNING: infoROM is corrupted\n" + Reports.of(Reports.gpu(3, process)) + "More words"))
                .containsExactly(parse(""));
    }

    @Test
    void whatIsNoReportIsQuoted() {
        String report = Reports.of(Reports.gpu(0));

        assertThatIOException()
                .isThrownBy(() -> GpuReport.parse("No devices were found"))
                .withMessageContaining("'No devices were found'");
        assertThatIOException()
                .isThrownBy(() -> GpuReport.parse(report.substring(0, 200)))
                .withMessageContaining("no complete report");
        assertThatIOException()
                .isThrownBy(() -> GpuReport.parse(report.replace("</uuid>", "")))
                .withMessageContaining("malformed XML");
    }

    @Test
    void anyOutputGivesGpusOrAClearError() {
        TextFuzzer.check(
                1, GpuReport::parse, IOException.class, Reports.of(Reports.gpu(0), Reports.partitioned(1, 3, 4)));
        TextFuzzer.check(
                2,
                text -> Interconnect.parse(text, List.of("0", "1")).orElseThrow(),
                NoSuchElementException.class,
                "\tGPU0\tGPU1\nGPU0\t X \tNV2\t0-7\nGPU1\tNV2\t X \t0-7\n");
    }
}
