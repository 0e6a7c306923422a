package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The distribution's scripts for Spark, without Spark. */
@ExtendWith(Rig.class)
class SparkScriptsIT {
    /** The container can open two GPUs. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"GPU-a,GPU-b|unset", "GPU-a|GPU-a", "MIG-a,MIG-b|MIG-a,MIG-b", "''|''"})
    void pythonLosesTheVariableOnlyWhereItNamesEveryGpuThatCanBeOpened(String given, String seen) {
        Path dev = Workspace.folder("dev");
        Stream.of("nvidia2", "nvidia5", "nvidiactl").forEach(name -> Disk.write(dev.resolve(name), ""));

        assertThat(new Command("python", Distribution.HOME.resolve("bin/spark-gpu-python"))
                        .env("BOBBIN_DEVICE_FOLDER", dev)
                        .env("BOBBIN_PYTHON", "sh")
                        .env("CUDA_VISIBLE_DEVICES", given)
                        .args("-c", "printf %s \"${CUDA_VISIBLE_DEVICES-unset}\"")
                        .succeeds()
                        .stdout())
                .isEqualTo(seen);
    }
}
