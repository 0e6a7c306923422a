package dev.bobbin.cli.admin;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.EndedContainersInfo;
import dev.bobbin.cluster.report.EndedContainer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code bobbin containers}. */
@Command(name = "containers", description = "List an application's containers: the failed, the ended and the live.")
public final class ContainersCommand extends ReportCommand {
    private static final int CAUSE_LENGTH = 100;

    @Parameters(paramLabel = "APP", description = "An id from 'bobbin apps'.")
    private @Nullable ApplicationId id;

    /** What {@code --json} prints. */
    public record Listing(List<ContainerInfo> live, EndedContainersInfo ended) {}

    private record Row(String id, String node, boolean isMaster, String state, String exitStatus, String cause) {}

    @Override
    protected void run() throws IOException {
        ApplicationId application = Objects.requireNonNull(id);
        ClusterClient cluster = conf.client();
        Listing listing = new Listing(cluster.containers(application), cluster.endedContainers(application));
        output.print(listing, () -> inWords(application, listing));
    }

    private static String inWords(ApplicationId application, Listing listing) {
        EndedContainersInfo ended = listing.ended();
        Map<String, Row> rows = new LinkedHashMap<>();
        ended.containers()
                .forEach(each -> rows.put(
                        each.id(),
                        new Row(
                                each.id(),
                                each.node(),
                                each.master(),
                                each.outcome(),
                                String.valueOf(each.exitStatus()),
                                each.cause())));
        listing.live()
                .forEach(each -> rows.putIfAbsent(
                        each.id(),
                        new Row(
                                each.id(),
                                each.node(),
                                each.master(),
                                each.running() ? "RUNNING" : "GRANTED",
                                "",
                                "")));
        String table = new Table<Row>()
                .text("CONTAINER", Row::id)
                .text("NODE", Row::node)
                .text("ROLE", row -> row.isMaster() ? "master" : "")
                .text("STATE", Row::state)
                .number("EXIT", Row::exitStatus)
                .text("CAUSE", row -> AppsCommand.shorten(row.cause(), CAUSE_LENGTH))
                .format(List.copyOf(rows.values()));
        return Stream.of(Stream.of(table), tally(ended).stream(), firstFailure(application, ended).stream())
                .flatMap(Function.identity())
                .collect(Collectors.joining("\n\n"));
    }

    private static Optional<String> tally(EndedContainersInfo ended) {
        long all = ended.counts().values().stream().mapToLong(count -> count).sum();
        String counts = ended.counts().entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        String text = (all == 0 ? "" : "Ended: " + counts + ". ")
                + (all > ended.containers().size() ? ended.containers().size() + " of these are listed. " : "")
                + (ended.partial() ? "Some that ended under an earlier ResourceManager may be missing." : "");
        return Optional.of(text.strip()).filter(Predicate.not(String::isEmpty));
    }

    private static Optional<String> firstFailure(ApplicationId application, EndedContainersInfo ended) {
        return ended.containers().stream()
                .filter(each -> each.outcome().equals(EndedContainer.Outcome.FAILED.name()))
                .findFirst()
                .map(first -> "The first to fail was " + first.id() + ", with status " + first.exitStatus() + ".\n"
                        + first.cause()
                                .lines()
                                .map(line -> "  " + Output.oneLine(line) + "\n")
                                .collect(Collectors.joining())
                        + "See: bobbin logs " + application + " --container " + first.id());
    }
}
