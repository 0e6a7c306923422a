package dev.bobbin.scheduler.fair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest extends FairFixture {
    private static final String QUEUES = "<queue name='ops'/><queue name='ml' type='parent'><queue name='cy'/></queue>";
    private static final String GUARDED = """
            <queue name="root">
              <aclSubmitApps> </aclSubmitApps>
              <aclAdministerApps>boss</aclAdministerApps>
              <queue name="ml" type="parent"><aclSubmitApps> ml</aclSubmitApps></queue>
            </queue>""";

    private static ApplicationReport submit(TestCluster cluster, String user, String groups, String queue) {
        List<String> names = groups.isEmpty() ? List.of() : List.of(groups.split(" "));
        return cluster.submit(new User(user, names), queue, List.of(), Submission.Retries.DEFAULT)
                .report();
    }

    private TestCluster placing(String rules) {
        return cluster(QUEUES + "<queuePlacementPolicy>" + rules + "</queuePlacementPolicy>");
    }

    @ParameterizedTest
    @CsvSource({
        "ann, staff, ops, root.ops",
        "ops, staff, unknown, root.ops",
        "j.doe, ml, default, root.ml.j_dot_doe",
        "ann, ops, default, root.ops",
        "ann, staff wheel ops, default, root.ops",
        "ann, staff, unknown, root.spare"
    })
    void theFirstRuleThatNamesAQueueDecides(String user, String groups, String asked, String path) {
        TestCluster cluster = placing("""
                <rule name="specified" create="false"/>
                <rule name="user" create="false"/>
                <rule name="nestedUserQueue"><rule name="primaryGroup" create="false"/></rule>
                <rule name="secondaryGroupExistingQueue"/>
                <rule name="default" queue="spare"/>""");
        assertThat(submit(cluster, user, groups, asked).queue()).isEqualTo(path);
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void aNestedRuleCreatesTheParentToo() {
        TestCluster cluster = placing("<rule name='nestedUserQueue'><rule name='primaryGroup'/></rule>");
        assertThat(submit(cluster, "ann", "data.eng", "ops").queue()).isEqualTo("root.data_dot_eng.ann");
        assertThat(submit(cluster, "ann", "", "ops").diagnostics()).contains("no group for user ann");
    }

    @Test
    void rejectTakesWhatTheOthersPassOn() {
        TestCluster cluster = placing(
                "<rule name='nestedUserQueue' create='false'><rule name='default' queue='ml'/></rule><rule name='reject'/>");
        assertThat(submit(cluster, "cy", "", "default").queue()).isEqualTo("root.ml.cy");
        assertThat(submit(cluster, "ann", "", "default").diagnostics()).contains("No rule of the queuePlacementPolicy");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<rule name='user'/><rule name='default'/> | never reached",
                "<rule name='specified'/> | end with default or reject",
                "<rule name='nestedUserQueue'><rule name='specified'/></rule> | end with default or reject",
                "<rule name='users'/> | must be one of",
                "<rule name='nestedUserQueue'/> | needs a rule inside",
                "<rule name='nestedUserQueue'><rule name='user'/></rule> | cannot be inside",
                "<rule name='default'><rule name='user'/></rule> | cannot have a rule inside",
                "<rule name='default' queue='a.'/> | empty or padded"
            })
    void refuses(String rules, String cause) {
        assertThatThrownBy(() -> placing(rules))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("fair-scheduler.xml:2: queuePlacementPolicy", cause);
    }

    @Test
    void aLeadingSpaceInAnAccessListMeansGroups() {
        site.put("yarn.acl.enable", "true");
        TestCluster cluster = cluster(GUARDED);
        assertThat(submit(cluster, "ann", "ml", "ml.new").queue()).isEqualTo("root.ml.new");
        assertThatThrownBy(() -> submit(cluster, "ml", "staff", "ml.new"))
                .isInstanceOf(KernelException.class)
                .hasMessageContaining("permission");
        assertThat(Stream.of(User.named("boss"), new User("ann", List.of("ml"))))
                .map(user -> cluster.kernel().access().mayAdminister(user, "root.ml.new"))
                .containsExactly(true, false);
    }

    @Test
    void whoMaySubmitIsCheckedEvenWhileAccessListsAreOff() {
        TestCluster cluster = cluster(GUARDED);
        assertThat(submit(cluster, "ann", "ml", "ml.new").state().isFinal()).isFalse();
        assertThat(submit(cluster, "boss", "", "other").state().isFinal()).isFalse();
        assertThat(submit(cluster, "bob", "staff", "ml.new").diagnostics()).contains("aclSubmitApps of queue root.ml.");
    }
}
