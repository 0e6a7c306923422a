package dev.bobbin.web.rm.api;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.client.model.DeclaredHarmInfo;
import dev.bobbin.client.model.PolicyNames;
import dev.bobbin.client.model.ProbationInfo;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.resourcemanager.policy.DeclaredHarm;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.policy.ProbationReport;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Shows how the policies stand, and accepts their harms. */
record ProbationApi(PolicyManager policies) {
    List<Route> routes() {
        String accepted = "/api/v1/policies/{kind}/accepted/{harm}";
        return List.of(
                Route.forAdministrators("PUT", accepted, call -> accept(call, true)),
                Route.forAdministrators("DELETE", accepted, call -> accept(call, false)));
    }

    private Reply accept(HttpCall call, boolean isAccepted) {
        policies.watch()
                .accept(PolicyApi.kind(call), call.path("harm", Harm::parse), isAccepted, PolicyApi.request(call));
        return new Reply.Value(describe(policies.watch().report()));
    }

    /** The harms that a swap or its dry run accepts. */
    static Set<Harm> accepted(HttpCall call) {
        try {
            return call.list("accept").stream().map(Harm::parse).collect(Collectors.toSet());
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest(String.valueOf(e.getMessage()));
        }
    }

    static ProbationInfo describe(ProbationReport report) {
        return new ProbationInfo(
                report.policies().stream().map(ProbationApi::describe).toList(),
                report.length().toMillis(),
                report.before().map(ProbationApi::describe).orElse(null),
                describe(report.recent()),
                new ProbationInfo.Budget(
                        report.budget().allowed(), report.budget().destroyed()),
                report.submissions().admitted(),
                report.submissions().refused(),
                report.harms().stream()
                        .map(finding ->
                                new ProbationInfo.Evidence(finding.harm().label(), finding.evidence()))
                        .toList());
    }

    private static ProbationInfo.Policy describe(ProbationReport.Standing standing) {
        return new ProbationInfo.Policy(
                standing.policy().kind(),
                standing.policy().name(),
                standing.policy().version(),
                standing.timeLeft().isPresent(),
                standing.timeLeft().orElse(Duration.ZERO).toMillis(),
                standing.wayBack()
                        .map(policy -> PolicyNames.exact(policy.name(), policy.version()))
                        .orElse(""),
                describe(standing.declared()),
                standing.accepted().stream().map(Harm::label).toList());
    }

    static List<DeclaredHarmInfo> describe(List<DeclaredHarm> declared) {
        return declared.stream()
                .map(each -> new DeclaredHarmInfo(
                        each.policy().kind(), each.policy().name(), each.harm().label(), each.purpose()))
                .toList();
    }

    private static ProbationInfo.Figures describe(OutcomeFigures figures) {
        return new ProbationInfo.Figures(
                figures.observed().toMillis(),
                figures.granted(),
                figures.kills().killed(),
                figures.kills().withheld(),
                figures.kills().needless(),
                figures.starved().queue(),
                figures.starved().time().toMillis(),
                figures.idleShare(),
                figures.shareOf(figures.policyTime().total()));
    }
}
