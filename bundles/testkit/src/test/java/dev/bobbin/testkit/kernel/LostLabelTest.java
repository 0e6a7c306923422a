package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A restart without the label of an application's master. */
class LostLabelTest extends KernelTest {
    private TestNode node;
    private TestApplication application;

    @BeforeEach
    void submit() {
        node = cluster.addNode(TestCluster.DEFAULT_RACK, "ssd", room(4));
        application = cluster.submit(
                "ann", "default", List.of(AskRow.anywhere(0, ONE, 1).in("ssd")), Submission.Retries.DEFAULT);
    }

    private void restartWithoutLabels() {
        cluster.restart(Labelling.NONE);
        node.register();
        cluster.settle();
    }

    @Test
    void theApplicationFailsAndSaysWhy() {
        restartWithoutLabels();

        assertThat(application.report().state()).isEqualTo(ApplicationReport.State.FAILED);
        assertThat(application.report().finalStatus()).isEqualTo(FinalStatus.FAILED);
        assertThat(application.report().diagnostics()).contains("without the node label 'ssd'");
    }

    @Test
    void aFinalStatusThatItsMasterHasGivenStands() {
        cluster.settle();
        application.startMaster();
        application.finish();

        restartWithoutLabels();
        application.exitMaster(0);

        assertThat(application.report().finalStatus()).isEqualTo(FinalStatus.SUCCEEDED);
        assertThat(cluster.kernel().reports().cluster().usage().used().isNone()).isTrue();
    }
}
