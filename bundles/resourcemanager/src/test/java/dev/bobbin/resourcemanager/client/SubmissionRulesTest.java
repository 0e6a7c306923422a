package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.Poller;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmissionRulesTest extends ClientFixture {
    private static final String PREPROCESSOR = "yarn.resourcemanager.submission-preprocessor.";
    private static final String BY_TAG = "yarn.resourcemanager.application-tag-based-placement.";
    private static final Requester LOCAL = new Requester("ann", Requester.Channel.RPC, "127.0.0.1", "ann");
    private static final Map<String, String> PREPROCESSING = Map.of(
            PREPROCESSOR + "enabled",
            "true",
            PREPROCESSOR + "file-path",
            "hosts",
            PREPROCESSOR + "file-refresh-interval-ms",
            "10");

    private Path hosts(String text) throws IOException {
        return Files.writeString(conf.resolve("hosts"), text);
    }

    private SubmissionRules rules(Map<String, String> site) throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), site);
        return new SubmissionRules(Configuration.load(conf));
    }

    private static Submission by(String user, String... tags) {
        return submission(new ApplicationId(1, 1), User.named(user), "", "asked", Set.of(tags));
    }

    @ParameterizedTest
    @CsvSource({"edge1, own", "edge12, pattern", "my-edge7.example.com, pattern", "laptop, rest"})
    void aHostsOwnLineComesBeforeAnExpressionAndThatBeforeTheStar(String host, String queue) throws IOException {
        Path file = hosts("\uFEFF# Gateways\r\n* Q=rest\r\n  edge1\tQ=own  # the first\r\n\r\nedge\\d+\u00A0Q=pattern");

        assertThat(PreprocessorFile.read(file, warning -> {})
                        .changesFor(() -> host)
                        .queue())
                .contains(queue);
    }

    @Test
    void thePreprocessorReplacesTheQueueAndTheLabelAndAddsATag() throws IOException {
        hosts("localhost Q=etl NL=ssd TA=Cluster:A\n* Q=rest");
        Submission changed = rules(PREPROCESSING).apply(by("ann", "own"), LOCAL.address());

        assertThat(changed.queue()).isEqualTo("etl");
        assertThat(changed.partition()).contains("ssd");
        assertThat(changed.tags()).containsExactlyInAnyOrder("own", "cluster:a");
    }

    @Test
    void whatIsNotUnderstoodIsWarnedOfAndLeftOut() throws IOException {
        List<String> warnings = new ArrayList<>();
        PreprocessorFile file = PreprocessorFile.read(
                hosts("gate QUEUE=etl NL=ssd\n*.example.com Q=etl\nb Q=\n* Q=rest"), warnings::add);

        assertThat(String.join("\n", warnings))
                .contains(
                        "hosts:1: ignored: 'QUEUE=etl' is not like",
                        "hosts:2: ignored: '*.example.com' is not a regular expression");
        assertThat(file.changesFor(() -> "gate").label()).contains("ssd");
        assertThat(file.changesFor(() -> "b.example.com").queue()).contains("rest");
        assertThat(file.changesFor(() -> "b").queue()).contains("rest");
    }

    @Test
    void aFileThatIsMissingAtTheStartIsWarnedOfAndReadWhenItComes() throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), PREPROCESSING);
        Configuration configuration = Configuration.load(conf);
        SubmissionRules rules = new SubmissionRules(configuration);

        assertThat(configuration.warnings())
                .anyMatch(warning -> warning.contains("changes nothing, since " + conf.resolve("hosts")));
        assertThat(rules.apply(by("ann"), LOCAL.address()).queue()).isEqualTo("asked");
        Poller poller = rules.watch().orElseThrow();
        try (poller) {
            hosts("* Q=etl");
            await().until(() -> rules.apply(by("ann"), LOCAL.address()).queue().equals("etl"));
        }
    }

    @Test
    void anEditedFileTakesEffectAndWhatItAddedOutlastsARestart() throws IOException {
        hosts("* TA=first");
        start(PREPROCESSING);
        ApplicationId first = submit(LOCAL, "");
        hosts("* TA=and-second");

        await().until(() -> report(submit(LOCAL, "")).tags().contains("and-second"));
        start(Map.of());
        assertThat(report(first).tags()).containsExactly("first");
    }

    @Test
    void onlyAMasterWithoutALabelGetsTheSites() throws IOException {
        Map<String, String> site = Map.of("yarn.resourcemanager.node-labels.am.default-node-label-expression", "core");
        Submission labelled = rules(site).apply(by("ann"), "");

        assertThat(labelled.master().get(0).partition()).contains("core");
        assertThat(labelled.partition()).isEmpty();
        assertThat(rules(Map.of("yarn.resourcemanager.node-labels.am.default-node-label-expression", "other"))
                        .apply(labelled, ""))
                .isEqualTo(labelled);
        start(site);
        assertRefused(Fault.INVALID_LABEL, "'core'", () -> submit(ANN, ""));
    }

    @ParameterizedTest
    @CsvSource({"true, CORE", "false,"})
    void emrsNameForTheMastersLabelCountsWhereLabelsAreOn(String areOn, @Nullable String label) throws IOException {
        Map<String, String> site =
                Map.of("yarn.node-labels.am.default-node-label-expression", "CORE", "yarn.node-labels.enabled", areOn);

        assertThat(rules(site).apply(by("ann"), "").master().get(0).partition()).isEqualTo(Optional.ofNullable(label));
    }

    @Test
    void onlyAListedSubmitterIsPlacedByItsTag() throws IOException {
        SubmissionRules rules = rules(Map.of(BY_TAG + "enable", "true", BY_TAG + "username.whitelist", "oozie, hive"));

        assertThat(rules.placedAs(by("hive", "query", "userid=", "userid=ann"))).contains("ann");
        assertThat(rules.placedAs(by("eve", "userid=ann"))).isEmpty();
        assertThat(rules(Map.of(BY_TAG + "username.whitelist", "hive")).placedAs(by("hive", "userid=ann")))
                .isEmpty();
    }
}
