package dev.bobbin.resourcemanager.service;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reports on applications. Anyone may know an application's name, owner, queue, state and times, and the rest takes the right to
 * view it. Refusals are {@link KernelException}s. Thread-safe.
 *
 * <p>A stream is fetched a slice at a time as it is read, so that it neither stalls scheduling nor fills the heap. Each entry is as
 * it was at one instant, but not all at the same. Lists of applications are in order of submission.
 */
public interface ApplicationReports {
    /** Some of the applications that were found, and how many there are. */
    record SearchResult(int total, List<VisibleApplication> page) {}

    /** An application with what it holds and asks for. Both are empty once it has ended, and if it may not be viewed. */
    record Detailed(ApplicationReport application, boolean isViewable, List<Holding> holdings, List<AskRow> asks) {}

    /** A live application, and what its most urgent ask waits for, if any does. */
    record Waiting(ApplicationReport application, Optional<Refusal.Reason> reason) {}

    /** All applications, to be counted and not shown. None says why it waits. */
    Stream<ApplicationReport> all();

    /** The live ones of {@link #all}, with why they wait. */
    Stream<Waiting> waiting();

    /** Those that pass a filter. None says why it waits. */
    Stream<VisibleApplication> outlines(Requester requester, ApplicationFilter filter);

    /** Like {@link #outlines}, but the first 200 that wait say why. */
    Stream<VisibleApplication> list(Requester requester, ApplicationFilter filter);

    /** A page of those that pass a filter, the latest first. Under load it may miss the last ten seconds' changes. */
    SearchResult search(Requester requester, ApplicationFilter filter, long offset, long size);

    /** Adds the details, with up to 1000 rows of each one's asks, and no more than so many of them all. */
    Stream<Detailed> detailed(Stream<VisibleApplication> applications, int maxRows);

    /** Refuses only an id that is unknown. */
    VisibleApplication application(Requester requester, ApplicationId id);

    /** Oldest first. */
    List<AttemptReport> attempts(Requester requester, ApplicationId id);

    AttemptReport attempt(Requester requester, AttemptId id);

    /** The live ones. */
    List<ContainerReport> containers(Requester requester, ApplicationId id);

    /** The live attempt holds all of the application's containers, those that it inherited too. */
    List<ContainerReport> containers(Requester requester, AttemptId id);

    /** A live one, whichever attempt holds it by now. */
    ContainerReport container(Requester requester, ContainerId id);

    /** Why each of an application's asks waits, the most urgent first. */
    List<Wait> waits(Requester requester, ApplicationId id);

    /** The nodes on which an application has had containers, which is where its logs are. */
    List<NodeSpec> nodesUsed(Requester requester, ApplicationId id);

    /** Tries a job, with its user's groups looked up. Under access lists, only an administrator may try another user's. Calls pass a {@link Throttle}. */
    FitReport fit(Requester requester, FitQuery query);
}
