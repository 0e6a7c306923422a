package dev.bobbin.resourcemanager.client;

import dev.bobbin.cluster.report.ApplicationReport;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Which applications a list is to have. An application must meet every criterion, and one that names no value admits all. */
public record ApplicationFilter(Predicate<ApplicationReport> criteria, boolean isOnlyViewable, long limit) {
    public static final ApplicationFilter ALL = new ApplicationFilter(application -> true, false, Long.MAX_VALUE);

    public ApplicationFilter where(Predicate<ApplicationReport> criterion) {
        return new ApplicationFilter(criteria.and(criterion), isOnlyViewable, limit);
    }

    /** Those that match any of the values. */
    public ApplicationFilter anyOf(Collection<String> values, BiPredicate<ApplicationReport, String> matches) {
        return values.isEmpty()
                ? this
                : where(application -> values.stream().anyMatch(value -> matches.test(application, value)));
    }

    /** By name, in any case. */
    public ApplicationFilter states(Collection<String> states) {
        return anyOf(states, (application, state) -> application.state().name().equalsIgnoreCase(state));
    }

    /** In any case. */
    public ApplicationFilter types(Collection<String> types) {
        return anyOf(types, (application, type) -> application.type().equalsIgnoreCase(type));
    }

    public ApplicationFilter users(Collection<String> users) {
        return anyOf(users, (application, user) -> application.user().equals(user));
    }

    public ApplicationFilter names(Collection<String> names) {
        return anyOf(names, (application, name) -> application.name().equals(name));
    }

    /** Those for which a time lies between two others, or is one of them. */
    public ApplicationFilter between(ToLongFunction<ApplicationReport> time, long begin, long end) {
        return where(application -> time.applyAsLong(application) >= begin && time.applyAsLong(application) <= end);
    }

    /** Those that have each word of a text, in any case, in their id, name, user, queue, type or tags. */
    public ApplicationFilter containing(String text) {
        List<String> words = List.of(text.toLowerCase(Locale.ROOT).split("\\s+"));
        return where(application -> words.stream().allMatch(searchable(application)::contains));
    }

    private static String searchable(ApplicationReport application) {
        return String.join(
                        " ",
                        application.id().toString(),
                        application.name(),
                        application.user(),
                        application.queue(),
                        application.type(),
                        String.join(" ", application.tags()))
                .toLowerCase(Locale.ROOT);
    }

    /** Those that the requester may view. {@code yarn.webapp.filter-entity-list-by-user} adds this to every filter. */
    public ApplicationFilter onlyViewable() {
        return new ApplicationFilter(criteria, true, limit);
    }

    public ApplicationFilter first(long count) {
        return new ApplicationFilter(criteria, isOnlyViewable, count);
    }
}
