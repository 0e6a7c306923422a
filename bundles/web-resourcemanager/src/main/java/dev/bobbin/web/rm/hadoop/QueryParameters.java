package dev.bobbin.web.rm.hadoop;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.resourcemanager.client.ApplicationFilter;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Reads the query parameters of Hadoop's routes that list applications and nodes. */
final class QueryParameters {
    static final List<String> STATES =
            List.of("NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED");
    static final String REQUESTS = "resourceRequests";

    private static final List<String> FINAL_STATUSES =
            Arrays.stream(FinalStatus.values()).map(FinalStatus::name).toList();
    private static final List<String> OPTIONAL_FIELDS =
            List.of(REQUESTS, "timeouts", "appNodeLabelExpression", "amNodeLabelExpression", "resourceInfo");

    private QueryParameters() {}

    static ApplicationFilter filter(HttpCall call) {
        List<String> states = Stream.concat(call.list("states").stream(), call.list("state").stream())
                .toList();
        ApplicationFilter filter = ApplicationFilter.ALL
                .first(call.number("limit", Long.MAX_VALUE, 1))
                .states(among(STATES, states, "application-state"))
                .anyOf(
                        among(FINAL_STATUSES, call.list("finalStatus"), "final status"),
                        (application, status) ->
                                application.finalStatus().name().equals(status))
                .types(call.list("applicationTypes"))
                .anyOf(
                        call.list("applicationTags"),
                        (application, tag) -> application.tags().stream().anyMatch(tag::equalsIgnoreCase))
                .users(call.text("user").stream().toList())
                .names(call.text("name").stream().toList())
                .anyOf(
                        call.text("queue").stream().toList(),
                        (application, queue) -> ("." + application.queue()).endsWith("." + queue));
        filter = within(filter, call, "startedTime", ApplicationReport::submittedAt);
        return within(filter, call, "finishedTime", ApplicationReport::finishedAt);
    }

    private static ApplicationFilter within(
            ApplicationFilter filter, HttpCall call, String parameter, ToLongFunction<ApplicationReport> time) {
        long begin = call.number(parameter + "Begin", 0, 0);
        long end = call.number(parameter + "End", Long.MAX_VALUE, 0);
        if (begin > end) {
            throw HttpError.badRequest(parameter + "End must be greater than " + parameter + "Begin");
        }
        return filter.between(time, begin, end);
    }

    /** The optional fields of applications that the call turns down. */
    static List<String> deselected(HttpCall call) {
        return among(OPTIONAL_FIELDS, call.list("deSelects"), "deSelects string");
    }

    /** The given words, in any case, as the valid ones spell them. */
    static List<String> among(List<String> valid, List<String> given, String what) {
        return given.stream()
                .map(word -> valid.stream()
                        .filter(word::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> HttpError.badRequest(
                                "Invalid " + what + " " + word + " specified. It should be one of " + valid)))
                .toList();
    }
}
