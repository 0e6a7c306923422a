package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.Reports;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.Blacklists;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reports on applications. Anyone may know an application's name, owner, queue, state and times, and the rest takes the right to
 * view it. Refusals are {@link KernelException}s. Thread-safe.
 *
 * <p>A stream is fetched a slice at a time as it is read, so that it neither stalls scheduling nor fills the heap. Each entry is as
 * it was at one instant, but not all at the same. Lists of applications are in order of submission.
 */
public final class ApplicationReports {
    /** Some of the applications that were found, and how many there are. */
    public record SearchResult(int total, List<VisibleApplication> page) {}

    /** An application with what it holds and asks for. Both are empty once it has ended, and if it may not be viewed. */
    public record Detailed(
            ApplicationReport application, boolean isViewable, List<Holding> holdings, List<AskRow> asks) {}

    /** A live application, and what its most urgent ask waits for, if any does. */
    public record Waiting(ApplicationReport application, Optional<Refusal.Reason> reason) {}

    /** Explaining is most of the cost of a report. */
    private static final int MOST_EXPLAINED = 200;

    private static final int MOST_ROWS_OF_ONE = 1000;

    private final ClusterLoop loop;
    private final Slices slices;
    private final AccessChecks access;
    private final boolean listsOnlyViewable;

    /** Any reader may ask whether a job fits, and one answer can place thousands of containers on trial. */
    private final Throttle fits = new Throttle(16);

    private final CachedAnswer<List<ApplicationReport>> searched = new CachedAnswer<>(() -> all().toList());

    ApplicationReports(ClusterLoop loop, AccessChecks access, Settings settings) {
        this.loop = loop;
        this.access = access;
        slices = new Slices(loop);
        listsOnlyViewable = settings.flag("yarn.webapp.filter-entity-list-by-user", false);
    }

    private <T> Stream<T> each(BiFunction<Cluster, ApplicationReport, Optional<T>> lookup) {
        return slices.fetch(
                loop.call(cluster -> cluster.reports().applicationIds()).stream(),
                (cluster, id) ->
                        cluster.reports().outline(id).flatMap(application -> lookup.apply(cluster, application)));
    }

    /** All applications, to be counted and not shown. None says why it waits. */
    public Stream<ApplicationReport> all() {
        return each((cluster, application) -> Optional.of(application));
    }

    /** The live ones of {@link #all}, with why they wait. */
    public Stream<Waiting> waiting() {
        return each((cluster, application) -> application.state().isFinal()
                ? Optional.empty()
                : Optional.of(new Waiting(
                        application,
                        cluster.reports()
                                .mostUrgentWait(application.id())
                                .map(wait -> wait.refusal().reason()))));
    }

    /** Those that pass a filter. None says why it waits. */
    public Stream<VisibleApplication> outlines(Requester requester, ApplicationFilter filter) {
        BiPredicate<Cluster, ApplicationId> mayView = access.rule(requester, Right.VIEW);
        return each((cluster, application) ->
                        Optional.of(new VisibleApplication(application, mayView.test(cluster, application.id()))))
                .filter(each -> (each.isViewable() || !isOnlyViewable(filter))
                        && filter.criteria().test(each.application()))
                .limit(filter.limit());
    }

    private boolean isOnlyViewable(ApplicationFilter filter) {
        return listsOnlyViewable || filter.isOnlyViewable();
    }

    /** Like {@link #outlines}, but the first 200 that wait say why. */
    public Stream<VisibleApplication> list(Requester requester, ApplicationFilter filter) {
        BiPredicate<Cluster, ApplicationId> mayView = access.rule(requester, Right.VIEW);
        AtomicInteger explained = new AtomicInteger();
        return slices.fetch(outlines(requester, filter), (cluster, outline) -> {
            boolean isExplained = outline.isViewable()
                    && outline.application().usage().pendingContainers() > 0
                    && explained.incrementAndGet() <= MOST_EXPLAINED;
            return isExplained ? find(cluster, outline.application().id(), mayView) : Optional.of(outline);
        });
    }

    /** A page of those that pass a filter, the latest first. Under load it may miss the last ten seconds' changes. */
    public SearchResult search(Requester requester, ApplicationFilter filter, long offset, long size) {
        Stream<ApplicationReport> matches = isOnlyViewable(filter) && access.restricts(requester)
                ? outlines(requester, filter).map(VisibleApplication::application)
                : searched.get().stream().filter(filter.criteria()).limit(filter.limit());
        List<ApplicationId> found = matches.map(ApplicationReport::id).collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(found);
        BiPredicate<Cluster, ApplicationId> mayView = access.rule(requester, Right.VIEW);
        Stream<VisibleApplication> page =
                slices.fetch(found.stream().skip(offset).limit(size), (cluster, id) -> find(cluster, id, mayView));
        return new SearchResult(found.size(), page.toList());
    }

    /** Adds the details, with up to 1000 rows of each one's asks, and no more than so many of them all. */
    public Stream<Detailed> detailed(Stream<VisibleApplication> applications, int maxRows) {
        AtomicInteger rowsLeft = new AtomicInteger(maxRows);
        return slices.fetch(applications, (cluster, each) -> {
            ApplicationReport application = each.application();
            if (!each.isViewable()) {
                return Optional.of(new Detailed(application, false, List.of(), List.of()));
            }
            List<AskRow> asks = cluster.reports().asks(application.id(), Math.min(rowsLeft.get(), MOST_ROWS_OF_ONE));
            rowsLeft.addAndGet(-asks.size());
            return Optional.of(new Detailed(application, true, cluster.reports().holdings(application.id()), asks));
        });
    }

    /** Refuses only an id that is unknown. */
    public VisibleApplication application(Requester requester, ApplicationId id) {
        BiPredicate<Cluster, ApplicationId> mayView = access.rule(requester, Right.VIEW);
        return loop.call(cluster -> find(cluster, id, mayView)).orElseThrow(() -> AccessChecks.unknown(requester, id));
    }

    private static Optional<VisibleApplication> find(
            Cluster cluster, ApplicationId id, BiPredicate<Cluster, ApplicationId> mayView) {
        return cluster.reports()
                .application(id)
                .map(application -> new VisibleApplication(application, mayView.test(cluster, id)));
    }

    /** Oldest first. */
    public List<AttemptReport> attempts(Requester requester, ApplicationId id) {
        return view(requester, id, reports -> reports.attempts(id));
    }

    public Blacklists blacklists(Requester requester, ApplicationId id) {
        return view(requester, id, reports -> reports.blacklists(id));
    }

    public AttemptReport attempt(Requester requester, AttemptId id) {
        return view(requester, id.application(), reports -> attempt(reports, id));
    }

    private static AttemptReport attempt(Reports reports, AttemptId id) {
        return reports.attempts(id.application()).stream()
                .filter(attempt -> attempt.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new KernelException(Fault.UNKNOWN_ATTEMPT, "The attempt " + id + " is unknown"));
    }

    /** The live ones. */
    public List<ContainerReport> containers(Requester requester, ApplicationId id) {
        return view(requester, id, reports -> reports.containers(id));
    }

    public EndedContainers endedContainers(Requester requester, ApplicationId id) {
        return view(requester, id, reports -> reports.endedContainers(id));
    }

    /** The live attempt holds all of the application's containers, those that it inherited too. */
    public List<ContainerReport> containers(Requester requester, AttemptId id) {
        return view(
                requester,
                id.application(),
                reports -> attempt(reports, id).state().isFinal() ? List.of() : reports.containers(id.application()));
    }

    /** A live one, whichever attempt holds it by now. */
    public ContainerReport container(Requester requester, ContainerId id) {
        List<ContainerReport> containers = view(requester, id.application(), reports -> {
            attempt(reports, id.attempt());
            return reports.containers(id.application());
        });
        return containers.stream()
                .filter(container -> container.grant().id().equals(id))
                .findFirst()
                .orElseThrow(() -> new KernelException(
                        Fault.UNKNOWN_CONTAINER, "The container " + id + " is unknown, or has ended"));
    }

    /** Why each of an application's asks waits, the most urgent first. */
    public List<Wait> waits(Requester requester, ApplicationId id) {
        return view(requester, id, reports -> reports.waits(id));
    }

    /** The nodes on which an application has had containers, which is where its logs are. */
    public List<NodeSpec> nodesUsed(Requester requester, ApplicationId id) {
        return view(requester, id, reports -> reports.nodesUsedBy(id));
    }

    private <T> T view(Requester requester, ApplicationId id, Function<Reports, T> question) {
        return access.call(requester, Right.VIEW, id, cluster -> {
            if (cluster.reports().outline(id).isEmpty()) {
                throw AccessChecks.unknown(requester, id);
            }
            return question.apply(cluster.reports());
        });
    }

    /** Tries a job, with its user's groups looked up. Under access lists, only an administrator may try another user's. Calls pass a {@link Throttle}. */
    public FitReport fit(Requester requester, FitQuery query) {
        return fits.call(() -> {
            String name = query.user().name();
            access.requireMayTryAs(requester, name);
            FitQuery resolved = new FitQuery(
                    access.withGroups(name),
                    query.queue(),
                    query.partition(),
                    query.master(),
                    query.groups(),
                    query.gpuNeeds());
            return loop.call(cluster -> cluster.reports().fit(resolved));
        });
    }
}
