package dev.bobbin.cli.waiting;

import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.cli.run.GpuOptions;
import dev.bobbin.client.FitRequest;
import dev.bobbin.client.Transport;
import dev.bobbin.client.model.FitInfo;
import dev.bobbin.cluster.report.FitQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bobbin fit}. */
@Command(
        name = "fit",
        description = "Say whether a job would fit now, after waiting or never, and how large a one fits now.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = "%nNothing is submitted. The status is 0 whatever the answer.")
public final class FitCommand extends Subcommand {
    @Option(
            names = "--user",
            paramLabel = "U",
            description = "Who would submit it. Default: $HADOOP_USER_NAME, or you.")
    private String user = Transport.user();

    @Option(names = "--queue", paramLabel = "Q", description = "The queue. Default: where the cluster's rules put it.")
    private String queue = "";

    @Option(names = "--label", paramLabel = "L", description = "Try the nodes with this label.")
    private @Nullable String label;

    @Option(names = "-n", paramLabel = "N", converter = Count.class, description = "How many containers. Default: 1")
    private List<Integer> counts = new ArrayList<>();

    @Option(
            names = "--resources",
            paramLabel = "LIST",
            description = "The size of each, such as memory-mb=2Gi,vcores=2. Default: memory-mb=512,vcores=1."
                    + " For several sizes, repeat -n and --resources in pairs.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--master-resources",
            paramLabel = "LIST",
            description = "The size of its ApplicationMaster. Default: it needs none, as with 'bobbin run'.")
    private @Nullable String master;

    @Mixin
    private final GpuOptions gpus = new GpuOptions();

    @ArgGroup(exclusive = false, heading = "%nOr a Spark job. Each heap gets an overhead of 10%%, at least 384 MB:%n")
    private @Nullable SparkOptions spark;

    @Mixin
    private final ConfOption conf = new ConfOption();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        FitRequest job = job();
        FitInfo answer = conf.client().fit(job);
        FitText words = spark == null
                ? new FitText("master", "container")
                : new FitText(spark.driverIsMaster() ? "driver" : "master", "executor");
        output.print(answer, () -> words.of(answer));
        return ExitCode.OK;
    }

    FitRequest job() {
        if (user.isBlank()) {
            throw wrongUsage("--user needs a name");
        }
        if (spark == null) {
            return new FitRequest(
                    user, queue, Optional.ofNullable(label), Optional.ofNullable(master), groups(), gpuNeeds());
        }
        if (!counts.isEmpty() || !sizes.isEmpty() || master != null) {
            throw wrongUsage("Describe the job with Spark's options or with -n, --resources and --master-resources,"
                    + " not with both");
        }
        return new FitRequest(
                user,
                queue,
                Optional.ofNullable(label),
                Optional.of(spark.master()),
                List.of(spark.executors()),
                gpuNeeds());
    }

    private GpuNeeds gpuNeeds() {
        try {
            return gpus.needs();
        } catch (IllegalArgumentException e) {
            throw wrongUsage(e.getMessage());
        }
    }

    private List<FitRequest.Group> groups() {
        List<Integer> allCounts = counts.isEmpty() ? List.of(1) : counts;
        List<String> allSizes = sizes.isEmpty() ? List.of("") : sizes;
        if (allCounts.size() != allSizes.size()) {
            throw wrongUsage("With several sizes, give one -n for each --resources; there are " + counts.size()
                    + " and " + sizes.size());
        }
        if (allCounts.size() > FitQuery.MAX_GROUPS) {
            throw wrongUsage("A job to try may have up to " + FitQuery.MAX_GROUPS + " sizes");
        }
        return IntStream.range(0, allCounts.size())
                .mapToObj(index -> new FitRequest.Group(allCounts.get(index), allSizes.get(index)))
                .toList();
    }
}
