package dev.bobbin.web.rm.hadoop;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.VisibleApplication;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The query parameters of Hadoop's {@code apps} route. An application must pass all that are given. */
final class ApplicationFilter {
    static final List<String> STATES =
            List.of("NEW", "NEW_SAVING", "SUBMITTED", "ACCEPTED", "RUNNING", "FINISHED", "FAILED", "KILLED");
    private static final List<String> FINAL_STATUSES =
            Arrays.stream(FinalStatus.values()).map(FinalStatus::name).toList();

    private final List<Predicate<ApplicationReport>> tests = new ArrayList<>();
    private final long limit;

    ApplicationFilter(HttpCall call) {
        limit = call.number("limit", Long.MAX_VALUE, 1);
        List<String> states = Stream.concat(call.list("states").stream(), call.list("state").stream())
                .toList();
        requireAmong(STATES, states, "application-state");
        requireAmong(FINAL_STATUSES, call.list("finalStatus"), "final status");
        anyOf(states, application -> Stream.of(application.state().name()));
        anyOf(
                call.list("finalStatus"),
                application -> Stream.of(application.finalStatus().name()));
        anyOf(call.list("applicationTypes"), application -> Stream.of(application.type()));
        anyOf(call.list("applicationTags"), application -> application.tags().stream());
        call.text("user")
                .ifPresent(user -> tests.add(application -> application.user().equals(user)));
        call.text("name")
                .ifPresent(name -> tests.add(application -> application.name().equals(name)));
        call.text("queue")
                .ifPresent(queue -> tests.add(application ->
                        application.queue().equals(queue) || application.queue().endsWith("." + queue)));
        within(call, "startedTime", ApplicationReport::submittedAt);
        within(call, "finishedTime", ApplicationReport::finishedAt);
    }

    Stream<VisibleApplication> select(Stream<VisibleApplication> applications) {
        return applications
                .filter(each -> tests.stream().allMatch(test -> test.test(each.application())))
                .limit(limit);
    }

    static void requireAmong(List<String> valid, List<String> given, String what) {
        for (String value : given) {
            if (!valid.contains(value.toUpperCase(Locale.ROOT))) {
                throw HttpError.badRequest(
                        "Invalid " + what + " " + value + " specified. It should be one of " + valid);
            }
        }
    }

    /** Case is ignored. */
    private void anyOf(List<String> values, Function<ApplicationReport, Stream<String>> property) {
        Set<String> wanted = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        wanted.addAll(values);
        if (!wanted.isEmpty()) {
            tests.add(application -> property.apply(application).anyMatch(wanted::contains));
        }
    }

    private void within(HttpCall call, String parameter, ToLongFunction<ApplicationReport> time) {
        long begin = call.number(parameter + "Begin", 0, 0);
        long end = call.number(parameter + "End", Long.MAX_VALUE, 0);
        if (begin > end) {
            throw HttpError.badRequest(parameter + "End must be greater than " + parameter + "Begin");
        }
        tests.add(application -> time.applyAsLong(application) >= begin && time.applyAsLong(application) <= end);
    }
}
