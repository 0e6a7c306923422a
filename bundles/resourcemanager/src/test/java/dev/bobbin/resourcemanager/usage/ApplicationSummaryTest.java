package dev.bobbin.resourcemanager.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Links;
import dev.bobbin.resourcemanager.ClusterFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplicationSummaryTest {
    @Test
    void theLineHasHadoopsFieldsAndNoUserCanAddOne(@TempDir Path conf) throws IOException {
        try (ClusterFixture fixture = new ClusterFixture(conf, Map.of())) {
            Submission submission = fixture.newSubmission();
            ApplicationReport report = fixture.loop.call(cluster -> {
                cluster.clients().submit(submission);
                cluster.clients().kill(submission.id(), "no\\,user=root\nappId=x");
                return cluster.reports().application(submission.id()).orElseThrow();
            });

            assertThat(new ApplicationSummary(Links.of(fixture.configuration), () -> ResourceTypes.DEFAULT)
                            .line(report, 7))
                    .startsWith("appId=" + submission.id()
                            + ",name=,user=ada,queue=root.default,state=KILLED,trackingUrl=http")
                    .contains(
                            ",launchTime=-1,",
                            ",preemptedResources=<memory:0\\, vCores:0>,",
                            ",resourceSeconds=0 MB-seconds\\, 0 vcore-seconds,")
                    .endsWith(",diagnostics=no\\\\\\,user\\=root\\nappId\\=x,totalAllocatedContainers=7");
        }
    }
}
