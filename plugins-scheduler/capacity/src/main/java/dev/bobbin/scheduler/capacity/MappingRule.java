package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.Applicant;
import java.util.List;
import java.util.function.Predicate;

/**
 * One step in the choice of a queue.
 *
 * @param source names the rule in messages
 * @param target a queue's name, in which whole parts may be variables
 * @param fallback what happens if the target is no usable leaf
 */
record MappingRule(String source, Predicate<Applicant> matcher, Action action, String target, Fallback fallback) {
    static final String USER = "%user";
    static final String PRIMARY_GROUP = "%primary_group";
    static final String SECONDARY_GROUP = "%secondary_group";
    static final String APPLICATION = "%application";
    static final String SPECIFIED = "%specified";
    static final String DEFAULT = "%default";
    static final List<String> VARIABLES =
            List.of(USER, PRIMARY_GROUP, SECONDARY_GROUP, APPLICATION, SPECIFIED, DEFAULT);

    enum Action {
        PLACE,
        PLACE_OR_CREATE,
        SET_DEFAULT,
        REJECT
    }

    enum Fallback {
        SKIP,
        PLACE_DEFAULT,
        REJECT
    }

    static Predicate<Applicant> ofUser(String name) {
        return name.equals(USER) || name.equals(CapacityKeys.WILDCARD)
                ? applicant -> true
                : applicant -> applicant.user().name().equals(name);
    }

    static Predicate<Applicant> ofGroup(String name) {
        return applicant -> applicant.user().groups().contains(name);
    }

    static Predicate<Applicant> ofApplication(String name) {
        return name.equals(APPLICATION) || name.equals(CapacityKeys.WILDCARD)
                ? applicant -> true
                : applicant -> applicant.name().equals(name);
    }
}
