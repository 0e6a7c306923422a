package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.resourcemanager.client.ClusterReports.UsageSample;
import dev.bobbin.resourcemanager.client.Requester.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplicationReportsTest extends ClientFixture {
    private static List<String> names(Stream<VisibleApplication> applications) {
        return applications.map(each -> each.application().name()).toList();
    }

    @Test
    void aListLongerThanASliceIsWholeAndInOrder() throws IOException {
        start(Map.of());
        List<String> all =
                IntStream.range(0, 300).mapToObj(index -> "job" + index).toList();
        all.forEach(name -> submit(ANN, name));

        assertThat(names(services.applications().list(ANN, ApplicationFilter.ALL)))
                .isEqualTo(all);
        assertThat(names(services.applications().list(ANN, ApplicationFilter.ALL.first(130))))
                .isEqualTo(all.subList(0, 130));
    }

    @Test
    void anApplicationMustMeetEveryCriterionAndAnEmptyOneAdmitsAll() throws IOException {
        start(Map.of());
        submit(ANN, "train");
        services.control().kill(ANN, submit(ANN, "test"), "");
        submit(rpc("bob"), "serve");
        Function<ApplicationFilter, List<String>> found =
                filter -> names(services.applications().outlines(ANN, filter));

        assertThat(found.apply(ApplicationFilter.ALL.users(List.of()).types(List.of("yarn", "spark"))))
                .hasSize(3);
        assertThat(found.apply(ApplicationFilter.ALL.users(List.of("ann")).states(List.of("accepted"))))
                .containsExactly("train");
        assertThat(found.apply(ApplicationFilter.ALL.between(ApplicationReport::finishedAt, 1, Long.MAX_VALUE)))
                .containsExactly("test");
        assertThat(found.apply(ApplicationFilter.ALL.containing("BOB erv"))).containsExactly("serve");
    }

    @Test
    void aSearchHasTheLatestFirstAndCountsWhatIsNotOnItsPage() throws IOException {
        start(Map.of());
        Stream.of("job1", "job2", "other", "job3", "job4").forEach(name -> submit(ANN, name));

        ApplicationReports.SearchResult result =
                services.applications().search(ANN, ApplicationFilter.ALL.containing("job"), 1, 2);

        assertThat(result.total()).isEqualTo(4);
        assertThat(names(result.page().stream())).containsExactly("job3", "job2");
    }

    @Test
    void aReplyHasNoMoreRowsOfAsksThanItMay() throws IOException {
        start(Map.of());
        Stream.of("a", "b", "c").forEach(name -> submit(ANN, name));

        assertThat(services.applications().detailed(services.applications().outlines(ANN, ApplicationFilter.ALL), 2))
                .extracting(each -> each.asks().size())
                .containsExactly(1, 1, 0);
    }

    @Test
    void whatIsUnknownIsRefusedByItsKind() throws IOException {
        start(Map.of());
        ApplicationId id = submit(ANN, "");
        ApplicationReports reports = services.applications();

        assertThat(reports.containers(ANN, new AttemptId(id, 1))).isEmpty();
        assertRefused(Fault.UNKNOWN_ATTEMPT, "attempt", () -> reports.containers(ANN, new AttemptId(id, 2)));
        assertRefused(
                Fault.UNKNOWN_CONTAINER,
                "container",
                () -> reports.container(ANN, new ContainerId(new AttemptId(id, 1), 7)));
        assertRefused(Fault.UNKNOWN_APPLICATION, "is unknown", () -> reports.attempts(ANN, newId()));
    }

    @Test
    void underAccessListsOnlyAnAdministratorTriesAnotherUsersJob() throws IOException {
        start(Map.of("yarn.acl.enable", "true", "yarn.admin.acl", " operators"));
        FitQuery anns =
                new FitQuery(User.named("ann"), "", Optional.empty(), Optional.of(Resources.of(1024, 1)), List.of());

        assertRefused(
                Fault.ACCESS_DENIED,
                "only under that name",
                () -> services.applications().fit(by("eve", Channel.HTTP), anns));
        assertThat(groupLookups).doesNotContain("ann");
        for (String user : List.of("ann", "olga", "yarn")) {
            assertThat(services.applications().fit(by(user, Channel.HTTP), anns).queue())
                    .isEqualTo("root.default");
        }
    }

    @Test
    void theHistoryOutlastsRestartsAndATornLineAndItsFileStaysBounded(@TempDir Path state) throws IOException {
        start(Map.of());
        ClusterReport cluster = services.cluster().cluster();
        AtomicLong now = new AtomicLong();
        Path file = state.resolve("chart-samples.jsonl");
        Supplier<UsageHistory> restart = () -> new UsageHistory(() -> Instant.ofEpochMilli(now.addAndGet(2000)), state);

        for (int term = 1; term <= 3; term++) {
            UsageHistory history = restart.get();
            for (int sample = 0; sample < 4; sample++) {
                history.add(cluster, 0);
                history.save();
            }
            assertThat(history.last(Duration.ofHours(1)))
                    .hasSize(4 * term)
                    .isSortedAccordingTo(Comparator.comparing(UsageSample::at));
            Files.writeString(file, "{\"at\":12", StandardOpenOption.APPEND);
        }

        UsageHistory history = restart.get();
        IntStream.range(0, 12_000).forEach(sample -> history.add(cluster, 0));
        history.save();
        assertThat(Files.readAllLines(file)).hasSize(6 * 3600 / 2);
    }

    @Test
    void aLongHistoryIsThinnedAndEndsWithItsLatestSample(@TempDir Path state) throws IOException {
        start(Map.of());
        ClusterReport cluster = services.cluster().cluster();
        AtomicLong now = new AtomicLong();
        UsageHistory history = new UsageHistory(() -> Instant.ofEpochMilli(now.get()), state);

        for (long grants = 0; grants < 100_000; grants += 10) {
            now.addAndGet(2000);
            history.add(cluster, grants);
        }

        assertThat(history.last(Duration.ofSeconds(3))).hasSize(2);
        assertThat(history.last(Duration.ofHours(6)))
                .hasSizeBetween(500, 600)
                .last()
                .satisfies(sample -> {
                    assertThat(sample.at()).isEqualTo(now.get());
                    assertThat(sample.grantsPerSecond()).isEqualTo(5);
                });
    }
}
