package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.client.model.UsageInfo;
import dev.bobbin.resourcemanager.usage.UsageAccounts;
import dev.bobbin.resourcemanager.usage.UsageQuery;
import dev.bobbin.resourcemanager.usage.UsageQuery.Grouping;
import dev.bobbin.resourcemanager.usage.UsageReport;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Requesters;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reports who has used how much. */
record UsageApi(UsageAccounts accounts) {
    private static final Pattern DAYS = Pattern.compile("([1-9]\\d{0,4})d");

    List<Route> routes() {
        return List.of(Route.get("/api/v1/usage", this::report));
    }

    private Reply report(HttpCall call) {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        LocalDate since = day(call.text("since").orElse("7d"), today);
        LocalDate until = call.text("until").map(text -> day(text, today)).orElse(today);
        if (since.isAfter(until)) {
            throw HttpError.badRequest("The first day, " + since + ", is after the last, " + until + ".");
        }
        Set<Grouping> by = EnumSet.noneOf(Grouping.class);
        (call.list("by").isEmpty() ? List.of("user") : call.list("by")).forEach(word -> by.add(grouping(word)));
        Optional<String> queue = call.text("queue")
                .map(name -> (name + ".").startsWith(QueueSpec.ROOT + ".") ? name : QueueSpec.ROOT + "." + name);
        UsageReport report =
                accounts.report(Requesters.of(call), new UsageQuery(since, until, by, call.text("user"), queue));
        return new Reply.Value(new UsageInfo(
                since.toString(),
                until.toString(),
                report.completeSince(),
                report.isRestricted(),
                report.lines().stream().map(UsageApi::describe).toList()));
    }

    /** Counted back, {@code 1d} is today. */
    private static LocalDate day(String text, LocalDate today) {
        Matcher days = DAYS.matcher(text);
        try {
            return days.matches() ? today.minusDays(Long.parseLong(days.group(1)) - 1) : LocalDate.parse(text);
        } catch (DateTimeException e) {
            throw HttpError.badRequest(
                    "'" + text
                            + "' is neither a number of days, such as 7d, nor a date, such as 2030-01-31. Use is kept by the day.");
        }
    }

    private static Grouping grouping(String word) {
        return Stream.of(Grouping.values())
                .filter(grouping -> grouping.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> HttpError.badRequest(
                        "Use is added up by user, queue, day or application, not by '" + word + "'."));
    }

    private static UsageInfo.UsageLine describe(UsageReport.Line line) {
        UsageReport.Group group = line.group();
        return new UsageInfo.UsageLine(
                group.day().map(LocalDate::toString).orElse(""),
                group.user().orElse(""),
                group.queue().orElse(""),
                group.application().map(ApplicationId::toString).orElse(""),
                line.applications(),
                line.seconds(),
                line.preemptedSeconds());
    }
}
