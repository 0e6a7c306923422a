package dev.bobbin.resourcemanager.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.resourcemanager.check.ConfigurationCheck;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CheckOfDaemonsTest extends PoliciesFixture {
    private static final String MEMORY = "yarn.nodemanager.resource.memory-mb";

    private static final class WithoutKeytab implements Daemon {
        @Override
        public Running start(Configuration configuration) {
            throw new AssertionError("A check starts nothing");
        }

        @Override
        public void check(StartCheck check) {
            check.read(() -> check.settings().integer(MEMORY, 0));
            check.faults().add("no keytab");
        }
    }

    private ConfigurationCheck check(boolean mustStartHere) {
        return new ConfigurationCheck(
                conf, host, Map.of("nodemanager", new WithoutKeytab()), mustStartHere, Optional.empty(), warnings::add);
    }

    @Test
    void whatAMachineLacksIsAFaultOnlyIfTheDaemonMustStartThere() {
        assertThat(check(false).stopped()).containsExactly("nodemanager");
        assertThat(warnings).contains("A nodemanager would not start on this machine: no keytab");
        assertThatThrownBy(() -> check(true)).hasMessage("no keytab");
    }

    @Test
    void textForANumberIsAFaultAnywhere() throws IOException {
        configure(Map.of(MEMORY, "lots"));

        assertThatThrownBy(() -> check(false)).hasMessageContaining("'lots' is not a valid number");
    }
}
