package dev.bobbin.resourcemanager.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueEditorTest extends PoliciesFixture {
    private static final String P = "yarn.scheduler.capacity.";
    private static final String STORE = "yarn.scheduler.configuration.store.class";

    /** Has the queues that the file lists, and refuses one without a capacity. */
    private record Listed(Settings settings) implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            return Optional.of(new QueuePlan(
                    spec("root"),
                    this,
                    Resources.of(1, 1),
                    LocalityDelay.NONE,
                    settings.text(P + "resource-calculator")));
        }

        private QueueSpec spec(String path) {
            if (!path.equals("root") && settings.text(P + path + ".capacity").isEmpty()) {
                throw new ConfigurationException(path + " has no capacity");
            }
            List<QueueSpec> children = settings.list(P + path + ".queues").stream()
                    .map(name -> spec(path + "." + name))
                    .toList();
            return children.isEmpty() ? QueueSpec.leaf(path) : QueueSpec.parent(path, children);
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing("root.a");
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            return Collections.nCopies(children.size(), parent.entitlement());
        }
    }

    @BeforeEach
    void writeQueues() throws IOException {
        awaitStored = () -> assertThatCode(policies::save).doesNotThrowAnyException();
        host.addScheduler("listed", "1", context -> new Listed(context.settingsWith("capacity-scheduler.xml")));
        SiteFiles.write(
                conf.resolve("capacity-scheduler.xml"),
                Map.of(P + "root.queues", "a, ab", P + "root.a.capacity", "${half}", P + "root.ab.capacity", "50"));
    }

    private void start(String store) throws IOException {
        configure(Map.of("bobbin.policy.scheduler", "listed", STORE, store, "half", "50"));
        restart();
    }

    private static QueueEdit adding(String path, String capacity) {
        return new QueueEdit(
                List.of(),
                List.of(new QueueEdit.QueueProperties(path, Map.of("capacity", capacity))),
                List.of(),
                Map.of());
    }

    private static QueueEdit removing(String path) {
        return new QueueEdit(List.of(path), List.of(), List.of(), Map.of());
    }

    private static QueueEdit setting(String key, String value) {
        return new QueueEdit(List.of(), List.of(), List.of(), Map.of(key, value));
    }

    private List<String> queues() {
        return kernel.call(cluster -> cluster.reports().queues())
                .flatten()
                .map(QueueReport::path)
                .skip(1)
                .toList();
    }

    @Test
    void aPreviewHoldsOnlyForItsOwnEditAndUntilSomethingElseChanges() throws IOException {
        start("memory");
        QueueEditor editor = policies.queues();
        QueueEdit edit = adding("root.a.x", "100");
        List<Runnable> others = List.of(
                () -> editor.apply(setting(P + "root.ab.capacity", "40"), ANN),
                () -> policies.use(PluginKind.SCHEDULER, "fifo", ANN));
        for (Runnable other : others) {
            String outdated = editor.preview(edit).basis();
            other.run();
            assertThatThrownBy(() -> editor.applyAsPreviewed(edit, outdated, ANN))
                    .hasMessageContaining("outdated");
        }
        String basis = editor.preview(edit).basis();
        assertThatThrownBy(() -> editor.applyAsPreviewed(adding("root.a.y", "100"), basis, ANN))
                .hasMessageContaining("outdated");
        assertThat(queues()).containsExactly("root.a", "root.ab");

        editor.applyAsPreviewed(edit, basis, ANN);
        assertThat(queues()).contains("root.a.x");
    }

    @Test
    void anEditOutlastsARefreshASwapAndARestartUntilItIsReset() throws IOException {
        start("zk");
        policies.queues().apply(adding("root.a.x", "100"), ANN);
        List<String> edited = List.of("root.a", "root.a.x", "root.ab");

        assertThat(policies.history(1)).singleElement().satisfies(event -> {
            assertThat(event.action()).isEqualTo(PolicyEvent.Action.EDIT);
            assertThat(event.request()).isEqualTo(new ChangeRequest("ann", "a test: add root.a.x {capacity=100}"));
        });
        assertThat(policies.refresh(ANN).warnings()).anyMatch(warning -> warning.contains("is not read"));
        assertThat(queues()).isEqualTo(edited);
        policies.use(PluginKind.SCHEDULER, "fifo", ANN);
        policies.queues().apply(setting(P + "root.ab.capacity", "40"), ANN);
        assertThat(restart()).startsWith("fifo on listed");
        assertThat(queues()).isEqualTo(edited);
        assertThat(policies.queues().current().version()).isEqualTo(3);
        assertThat(policies.queues().current().properties()).containsEntry(P + "root.a.capacity", "${half}");

        policies.queues().resetToFile(ANN);
        restart();
        assertThat(queues()).containsExactly("root.a", "root.ab");
    }

    @Test
    void aRemovalTakesAllBelowAndSparesANamesake() throws IOException {
        start("fs");
        policies.queues().apply(adding("root.a.x", "100"), ANN);
        policies.queues().apply(removing("root.a"), ANN);

        assertThat(StoredQueues.read(conf).orElseThrow().properties())
                .isEqualTo(Map.of(P + "root.queues", "ab", P + "root.ab.capacity", "50"));
    }

    @ParameterizedTest
    @CsvSource({
        "add, root.a, it exists",
        "add, root.b.c, root.b is not declared",
        "add, a, is not the path",
        "add, 'root.x,y', is not the path",
        "add, root.b, root.b has no capacity",
        "remove, root, is not the path",
        "remove, root.b, it is not declared"
    })
    void aPreviewRefusesWhatAnEditDoesAndNeitherChangesAnything(String verb, String path, String cause)
            throws IOException {
        start("leveldb");
        QueueEdit edit = verb.equals("add") ? adding(path, "") : removing(path);

        assertThatThrownBy(() -> policies.queues().preview(edit)).hasMessageContaining(cause);
        assertThatThrownBy(() -> policies.queues().apply(edit, ANN)).hasMessageContaining(cause);
        policies.save();
        assertThat(policies.history(1).get(0).isRefused()).isTrue();
        assertThat(queues()).containsExactly("root.a", "root.ab");
        assertThat(StoredQueues.read(conf)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "root.ab.capacity, '${env.PATH}', has a variable",
        "root.ab.capacity, '1${half}', has a variable",
        "mapping-rule-json-file, /etc/hostname, may not name a file"
    })
    void anEditBringsInNoVariableAndNoFile(String name, String value, String cause) throws IOException {
        start("zk");
        QueueEdit edit = setting(P + name, value);

        assertThatThrownBy(() -> policies.queues().preview(edit)).hasMessageContaining(cause);
        assertThatThrownBy(() -> policies.queues().apply(edit, ANN)).hasMessageContaining(cause);
        assertThat(policies.queues().apply(setting(P + "root.a.capacity", "${half}"), ANN))
                .as("what the file has may be sent again")
                .isEmpty();
    }

    @Test
    void aSettingOfTheDaemonIsWarnedOfAndHasNoEffect() throws IOException {
        start("zk");

        assertThat(policies.queues().apply(setting("yarn.admin.acl", "mallory"), ANN))
                .anyMatch(warning -> warning.startsWith("yarn.admin.acl is kept with the queues"));
        restart();
        assertThat(kernel.settings().administrators()).isEqualTo(AccessList.EVERYONE);
    }

    @Test
    void nobodyEditsUnderAPolicyOfTheSitesOwnAndAdministratorsDoUnderHadoops() throws IOException {
        String key = "yarn.scheduler.configuration.mutation.acl-policy.class";
        Map<String, String> site =
                new HashMap<>(Map.of("bobbin.policy.scheduler", "listed", STORE, "zk", key, "com.acme.TwoKeys"));
        configure(site);
        restart();

        assertThatThrownBy(() -> policies.queues().apply(adding("root.b", "1"), ANN))
                .hasMessageContainingAll("com.acme.TwoKeys", key);
        assertThatThrownBy(() -> policies.queues().resetToFile(ANN)).hasMessageContaining(key);

        site.put(
                key,
                "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.conf.QueueAdminConfigurationMutationACLPolicy");
        configure(site);
        assertThat(policies.refresh(ANN).warnings()).anyMatch(warning -> warning.contains("not a queue's own"));
        policies.queues().apply(adding("root.b", "1"), ANN);
        assertThat(queues()).contains("root.b");
    }

    @Test
    void underAFileThereArePreviewsAlone() throws IOException {
        start("file");

        assertThat(policies.queues()
                        .preview(adding("root.b", "1"))
                        .effect()
                        .impact()
                        .queues())
                .anyMatch(change ->
                        change.path().equals("root.b") && change.before().isEmpty());
        assertThatThrownBy(() -> policies.queues().apply(adding("root.b", "1"), ANN))
                .hasMessageContaining(STORE);
        assertThat(queues()).doesNotContain("root.b");
    }

    @Test
    void editsInMemoryEndWithTheTerm() throws IOException {
        start("memory");
        policies.queues().apply(adding("root.b", "1"), ANN);
        policies.save();
        assertThat(queues()).contains("root.b");

        restart();
        assertThat(queues()).doesNotContain("root.b");
    }

    @Test
    void anEditMayNameACalculatorAndLeavesTheSiteFilesSettingsAsTheyAre() throws IOException {
        start("zk");
        configure(Map.of("yarn.admin.acl", "olga", "bobbin.policy.ranker", "pack"));
        policies.refreshAdministrators();
        policies.queues().apply(setting(P + "resource-calculator", "memory"), ANN);

        assertThat(inForce()).isEqualTo("listed on listed, memory, least-stranded");
        assertThat(kernel.settings().administrators()).isEqualTo(AccessList.parse("olga"));
    }

    @Test
    void anotherSchedulersQueuesAndAnUnknownStoreAreRefused() throws IOException {
        start("zk");
        policies.use(PluginKind.SCHEDULER, "fair", ANN);

        assertThatThrownBy(() -> policies.queues().apply(adding("root.b", "1"), ANN))
                .hasMessageContaining("not from capacity-scheduler.xml");
        assertThatThrownBy(() -> start("com.acme.Store")).hasMessageContaining("use file, memory");
    }
}
