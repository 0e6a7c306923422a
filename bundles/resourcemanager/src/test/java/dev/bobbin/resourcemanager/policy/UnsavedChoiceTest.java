package dev.bobbin.resourcemanager.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.plugin.PluginKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class UnsavedChoiceTest extends PoliciesFixture {
    @Test
    void aChoiceThatCouldNotBeWrittenFailsEachSaveUntilItCan() throws IOException {
        restart();
        Path obstacle = Files.createDirectory(conf.resolve("policies.properties.next"));
        policies.use(PluginKind.RANKER, "pack", ANN);
        assertThatThrownBy(policies::save).hasMessageContaining("policies.properties");

        Files.delete(obstacle);
        policies.save();
        assertThat(restart()).endsWith("pack");
    }
}
