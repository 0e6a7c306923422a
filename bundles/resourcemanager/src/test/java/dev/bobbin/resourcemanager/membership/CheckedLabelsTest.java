package dev.bobbin.resourcemanager.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckedLabelsTest {
    @TempDir
    Path conf;

    private Configuration site(String type, String areOn) throws IOException {
        SiteFiles.write(
                conf.resolve("yarn-site.xml"),
                Map.of("yarn.node-labels.configuration-type", type, "yarn.node-labels.enabled", areOn));
        return Configuration.load(conf);
    }

    @ParameterizedTest
    @CsvSource({"centralised, true", "delegated-centralized, false"})
    void aTypeThatDoesNothingInHadoopCountsAsCentral(String type, String areOn) throws IOException {
        Configuration site = site(type, areOn);
        CheckedLabels.checkType(site);

        assertThat(CheckedLabels.areDistributed(site.settings())).isFalse();
        assertThat(site.warnings()).anyMatch(warning -> warning.endsWith("so it counts as centralized"));
    }

    @Test
    void labelsFromAClassOfTheSitesStopTheStart() {
        assertThatThrownBy(() -> CheckedLabels.checkType(site("delegated-centralized", "true")))
                .hasMessageContaining("the nodes would lose their labels");
    }
}
