package dev.bobbin.resourcemanager.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.check.ConfigurationCheck;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.takeover.ImportCheck;
import dev.bobbin.resourcemanager.takeover.NoKeytab;
import dev.bobbin.resourcemanager.takeover.Records;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckOfImportsTest extends PoliciesFixture {
    private static final String FAULT = "yarn.scheduler.capacity.fault";

    private ImportCheck.OwnStore own = configuration -> Store.NONE;

    @BeforeEach
    void offerAScheduler() throws IOException {
        host.addScheduler("strict", "1", context -> {
            context.settingsWith(QueueSource.FILE_NAME).text(FAULT).ifPresent(fault -> {
                throw new ConfigurationException(fault);
            });
            return new Scheduler() {};
        });
        configure(Map.of("bobbin.policy.scheduler", "strict", QueueSource.KEY, "zk"));
    }

    private ConfigurationCheck check(Map<String, String> inHadoop) {
        HadoopStores.Content content = new HadoopStores.Content(
                Optional.empty(), Optional.empty(), Optional.of(new StoredQueues(1, inHadoop)));
        return check(() -> content, true);
    }

    private ConfigurationCheck check(Callable<HadoopStores.Content> read, boolean mustStartHere) {
        HadoopStores hadoop = (HadoopStores) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {HadoopStores.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "read" -> read.call();
                    case "stamp" -> Optional.of("epoch 1");
                    default -> true;
                });
        return new ConfigurationCheck(
                conf,
                host,
                Map.of(),
                mustStartHere,
                Optional.of(new ImportCheck(hadoop, new NoKeytab(), own)),
                warnings::add);
    }

    @Test
    void aStoreOutOfReachIsAFaultOnlyWhereTheDaemonMustStart() {
        Callable<HadoopStores.Content> read = () -> {
            throw new IOException("Connection refused.");
        };
        assertThatThrownBy(() -> check(read, true)).hasMessageContaining("Connection refused.");
        check(read, false);
        assertThat(warnings).anyMatch(warning -> warning.endsWith("Connection refused."));
    }

    private static HadoopStores.Content liveApplication() {
        return new HadoopStores.Content(Optional.of(Records.state(1, "job", 1)), Optional.empty(), Optional.empty());
    }

    @Test
    void aRefusalToGoOnWithItsOwnStateIsAFaultWhereTheDaemonMustStartAndOtherwiseAWarning() throws IOException {
        assertThat(check(CheckOfImportsTest::liveApplication, true).stopped()).isEmpty();
        AdminToken.readOrCreate(conf);

        assertThatThrownBy(() -> check(CheckOfImportsTest::liveApplication, true))
                .hasMessageContainingAll("may be running", "bobbin store ignore-hadoop");
        assertThat(check(CheckOfImportsTest::liveApplication, false).stopped()).containsExactly("resourcemanager");
        assertThat(warnings).anyMatch(warning -> warning.contains("may be running"));
    }

    @Test
    void anOwnStoreThatCannotBeCopiedLeavesThatOpen() throws IOException {
        AdminToken.readOrCreate(conf);
        own = configuration -> {
            throw new IOException("Permission denied.");
        };

        assertThat(check(CheckOfImportsTest::liveApplication, true).stopped()).isEmpty();
        assertThat(warnings).anyMatch(warning -> warning.matches("It is not known .* Permission denied."));
    }

    @Test
    void hadoopsQueuesAreCheckedUntilBobbinHasRun() throws IOException {
        assertThatThrownBy(() -> check(Map.of(FAULT, "in the store"))).hasMessageContaining("in the store");
        AdminToken.readOrCreate(conf);
        assertThat(check(Map.of(FAULT, "in the store")).policies()).containsValue("strict");
    }

    @Test
    void theFileThatTheyReplaceIsNot() throws IOException {
        SiteFiles.write(conf.resolve(QueueSource.FILE_NAME), Map.of(FAULT, "in the file"));
        assertThat(check(Map.of()).policies()).containsValue("strict");
    }
}
