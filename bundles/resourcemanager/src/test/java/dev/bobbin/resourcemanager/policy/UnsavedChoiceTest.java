package dev.bobbin.resourcemanager.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.plugin.PluginKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UnsavedChoiceTest extends PoliciesFixture {
    @Test
    void aChoiceThatCouldNotBeWrittenFailsEachSaveUntilItCan() throws IOException {
        restart();
        Path obstacle = Files.createDirectories(conf.resolve("policies.properties.next/obstacle"));
        policies.use(PluginKind.RANKER, "pack", ANN);
        assertThatThrownBy(policies::save).hasMessageContaining("policies.properties");

        Files.delete(obstacle);
        policies.save();
        assertThat(restart()).endsWith("pack");
    }

    @Test
    void aChangeThatCannotBeStoredIsInForceAndItsCallFails() throws IOException {
        host.addRanker("spare");
        restart();
        awaitStored = () -> {
            throw new IllegalStateException("not stored");
        };

        assertThatThrownBy(() -> policies.use(PluginKind.RANKER, "pack", ANN)).hasMessage("not stored");
        assertThat(inForce()).endsWith("pack");
        assertThatThrownBy(() -> policies.rollback(Optional.empty(), ANN)).hasMessage("not stored");
        assertThatThrownBy(() -> policies.refresh(ANN)).hasMessage("not stored");
        assertThatThrownBy(() -> policies.install(InputStream.nullInputStream(), ANN))
                .hasMessage("not stored");
        assertThatThrownBy(() -> policies.remove("spare", ANN)).hasMessage("not stored");
    }
}
