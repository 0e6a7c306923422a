package dev.bobbin.device.nvidia;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bobbin.api.device.DeviceMetric;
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
                        Optional.empty(),
                        List.of()));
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
                        Optional.empty(),
                        List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "<gpu_reset_status><reset_required>Yes</reset_required></gpu_reset_status>, needs a reset",
        "<gpu_recovery_action>Node Reboot</gpu_recovery_action>, Node Reboot",
        "<remapped_rows><remapped_row_failure>Yes</remapped_row_failure></remapped_rows>, faulty row",
        "<ecc_errors><volatile><double_bit><total>1</total></double_bit></volatile></ecc_errors>, uncorrected errors",
        "<ecc_errors><volatile><dram_uncorrectable>2</dram_uncorrectable></volatile></ecc_errors>, uncorrected errors",
        "<ecc_errors><volatile><sram_uncorrectable_secded>10</sram_uncorrectable_secded></volatile></ecc_errors>, uncorrected errors",
        "<mig_devices><mig_device/><mig_device><ecc_error_count><volatile_count><sram_uncorrectable>1</sram_uncorrectable>"
                + "</volatile_count></ecc_error_count></mig_device></mig_devices>, uncorrected errors",
        "<remapped_rows><remapped_row_pending>Yes</remapped_row_pending></remapped_rows>, replace a row",
        "<retired_pages><pending_retirement>Yes</pending_retirement></retired_pages>, retire a page",
        "<compute_mode>Prohibited</compute_mode>, no process may compute",
        "<temperature><gpu_temp>GPU is lost</gpu_temp></temperature>, does not answer"
    })
    void aFaultIsNamed(String symptom, String cause) throws IOException {
        assertThat(parse(symptom).fault().orElseThrow()).contains(cause);
    }

    @Test
    void correctedErrorsAndThoseBeforeAResetAreCountedButNoFault() throws IOException {
        Gpu gpu = parse("""
                <ecc_errors>
                  <volatile>
                    <sram_correctable>3</sram_correctable><dram_correctable>5000000000</dram_correctable>
                    <sram_uncorrectable>N/A</sram_uncorrectable><dram_uncorrectable>0</dram_uncorrectable>
                  </volatile>
                  <aggregate><dram_uncorrectable>7</dram_uncorrectable></aggregate>
                </ecc_errors>
                <temperature><gpu_temp>41 C</gpu_temp></temperature>
                <gpu_power_readings>
                  <average_power_draw>N/A</average_power_draw><instant_power_draw>72.50 W</instant_power_draw>
                </gpu_power_readings>
                <fb_memory_usage><used>4096 MiB</used></fb_memory_usage>
                """);

        assertThat(gpu.fault()).isEmpty();
        assertThat(gpu.metrics())
                .map(metric -> metric.name() + "=" + metric.value())
                .containsExactly(
                        "temperature_celsius=41.0",
                        "power_watts=72.5",
                        "memory_used_bytes=4.294967296E9",
                        "corrected_errors_total=5.000000003E9",
                        "uncorrected_errors_total=0.0");
    }

    @Test
    void anInstanceHasItsOwnMemoryAndTheBoardsTemperature() throws IOException {
        Gpu gpu = parse("""
                <temperature><gpu_temp>41 C</gpu_temp></temperature>
                <fb_memory_usage><used>9 MiB</used></fb_memory_usage>
                <mig_devices><mig_device>
                  <gpu_instance_id>1</gpu_instance_id><compute_instance_id>0</compute_instance_id>
                  <fb_memory_usage><used>1 MiB</used></fb_memory_usage>
                </mig_device></mig_devices>
                """);

        assertThat(GpuMetrics.of(gpu, gpu.instances().get(0)))
                .map(DeviceMetric::value)
                .containsExactly(41.0, 1048576.0);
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
