package dev.bobbin.node.label;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.node.port.ReportedLabels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeLabelsTest {
    private static final String LABELS = "yarn.nodemanager.node-labels.provider";
    private static final String ATTRIBUTES = "yarn.nodemanager.node-attributes.provider";
    private static final String CONFIGURED = ATTRIBUTES + ".configured-node-attributes";

    @TempDir
    Path conf;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    @AfterEach
    void stop() throws InterruptedException {
        timer.shutdownNow();
        assertThat(timer.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
    }

    private NodeLabels start(Map<String, String> settings) throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), settings);
        Configuration configuration = Configuration.load(conf);
        NodeLabels labels = new NodeLabels(() -> configuration);
        labels.schedule(timer);
        return labels;
    }

    /** It prints the file that its argument names, or fails for want of it. */
    private NodeLabels startScripts(String output) throws IOException {
        Path script = Files.writeString(conf.resolve("describe node.sh"), "#!/bin/sh\nexec cat \"$1\"\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        print(output);
        Map<String, String> settings = new HashMap<>();
        for (String provider : List.of(LABELS, ATTRIBUTES)) {
            settings.put(provider, "script");
            settings.put(provider + ".script.path", script.toString());
            settings.put(provider + ".script.opts", conf.resolve("output").toString());
            settings.put(provider + ".fetch-interval-ms", "20");
        }
        return start(settings);
    }

    private void print(String output) throws IOException {
        Files.move(
                Files.writeString(conf.resolve("draft"), output),
                conf.resolve("output"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    @Test
    void withoutAProviderTheNodeSaysNothingOfItsPartition() throws IOException {
        assertThat(start(Map.of(LABELS + ".configured-node-partition", "gpu")).with(Map.of()))
                .isEqualTo(new ReportedLabels(Optional.empty(), Map.of()));
    }

    @Test
    void settingsAreReadAsHadoopWritesThemAndWinOverWhatWasFound() throws IOException {
        NodeLabels labels = start(Map.of(
                LABELS,
                "org.apache.hadoop.yarn.server.nodemanager.nodelabels.ConfigurationNodeLabelsProvider",
                LABELS + ".configured-node-partition",
                "\n gpu ",
                ATTRIBUTES,
                "Config",
                CONFIGURED,
                "cuda,STRING,12.4:\n  gpu-model, STRING, big : nm.yarn.io/spare,STRING,"));

        assertThat(labels.with(Map.of("gpu-model", "A100", "gpu-memory-mb", "40960")))
                .isEqualTo(new ReportedLabels(
                        Optional.of("gpu"),
                        Map.of("cuda", "12.4", "gpu-model", "big", "spare", "", "gpu-memory-mb", "40960")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cuda=12                         | not of the form NAME,STRING,VALUE
            cuda,INT,12                     | not of the form NAME,STRING,VALUE
            rm.yarn.io/cuda,STRING,12       | no name for an attribute
            os,STRING,Debian 12             | is no value for os
            os,STRING,a:os,STRING,b         | given twice
            """)
    void aBadAttributeStopsTheStartWithItsPlace(String attributes, String cause) {
        assertThatThrownBy(() -> start(Map.of(ATTRIBUTES, "config", CONFIGURED, attributes)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("yarn-site.xml", CONFIGURED, cause);
    }

    @Test
    void anUnknownProviderOrAMissingScriptStopsTheStart() {
        assertThatThrownBy(() -> start(Map.of(LABELS, "com.acme.Labels")))
                .hasMessageContaining("neither config nor script");
        assertThatThrownBy(() -> start(Map.of(LABELS, "script"))).hasMessageContaining("script.path");
        assertThatThrownBy(() -> start(Map.of(LABELS, "script", LABELS + ".script.path", "absent.sh")))
                .hasMessageContaining("absent.sh is not an executable file");
    }

    @Test
    void scriptsAreFollowedAndAFailureKeepsTheLastAnswer() throws IOException {
        NodeLabels labels = startScripts(
                "\uFEFFNODE_ATTRIBUTE:os,STRING,debian\r\nchatter\r\nNODE_PARTITION:ssd\r\n  NODE_PARTITION: gpu \r\n");
        ReportedLabels first = new ReportedLabels(Optional.of("gpu"), Map.of("os", "debian"));
        assertThat(labels.with(Map.of())).isEqualTo(first);

        Files.delete(conf.resolve("output"));
        Awaitility.await().until(() -> labels.faults().size() == 2);
        assertThat(labels.faults().get(0)).contains(LABELS, "exit code 1", "output");
        assertThat(labels.with(Map.of())).isEqualTo(first);

        print("nothing to say\n");
        Awaitility.await().until(() -> labels.faults().isEmpty());
        assertThat(labels.with(Map.of())).isEqualTo(new ReportedLabels(Optional.of(""), Map.of()));
    }
}
