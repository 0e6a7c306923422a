package dev.bobbin.scheduler.fair;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.User;
import dev.bobbin.scheduler.fair.PlacementRule.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends an application to the queue of the first rule that names one. */
final class Placement {
    private static final String PREFIX = QueueSpec.ROOT + ".";
    private static final int LONGEST_PATH = 1024;

    private final Map<String, QueueSpec> declared = new HashMap<>();
    private final Allocations allocations;
    private final List<PlacementRule> rules;
    private final boolean kernelChecksAccess;

    Placement(Allocations allocations, SiteSettings site) {
        this.allocations = allocations;
        rules = allocations.rules().isEmpty() ? impliedRules(site) : allocations.rules();
        kernelChecksAccess = site.enablesAccessLists();
        index(allocations.root());
    }

    private static List<PlacementRule> impliedRules(SiteSettings site) {
        PlacementRule specified = PlacementRule.of(Kind.SPECIFIED, site.allowsUndeclaredQueues());
        PlacementRule last = PlacementRule.of(Kind.DEFAULT, true);
        return site.isUserDefaultQueue()
                ? List.of(specified, PlacementRule.of(Kind.USER, site.allowsUndeclaredQueues()), last)
                : List.of(specified, last);
    }

    private void index(QueueSpec queue) {
        declared.put(queue.path(), queue);
        queue.children().forEach(this::index);
    }

    QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        String asked = applicant.queue().strip();
        User user = applicant.user();
        for (PlacementRule rule : rules) {
            if (rule.kind() == Kind.REJECT) {
                break;
            }
            if (user.groups().isEmpty() && uses(rule, Kind.PRIMARY_GROUP)) {
                return new QueueChoice.Rejected(
                        "The placement rule primaryGroup found no group for user " + user.name());
            }
            if (uses(rule, Kind.SPECIFIED) && !isWellFormed(asked)) {
                return malformed(asked);
            }
            Optional<String> path = apply(rule, asked, user, queues);
            if (path.isPresent()) {
                return into(path.get(), user);
            }
        }
        return new QueueChoice.Rejected("No rule of the queuePlacementPolicy takes an application of user "
                + user.name() + " for queue " + asked + ". 'bobbin queues' lists the queues.");
    }

    private static boolean uses(PlacementRule rule, Kind kind) {
        return rule.kind() == kind
                || rule.parent().filter(parent -> parent.kind() == kind).isPresent();
    }

    /** The path that a rule names; empty if it passes the application on. */
    private Optional<String> apply(PlacementRule rule, String asked, User user, QueueCatalogue queues) {
        Optional<String> parent = rule.parent().isEmpty()
                ? Optional.of(QueueSpec.ROOT)
                : apply(rule.parent().orElseThrow(), asked, user, queues)
                        .filter(path -> queues.named(path).stream().noneMatch(QueueSpec::isLeaf));
        Stream<String> paths = switch (rule.kind()) {
            case SPECIFIED -> asked.equals(Applicant.DEFAULT_QUEUE) ? Stream.empty() : Stream.of(fromRoot(asked));
            case USER -> below(parent, Stream.of(user.name()));
            case PRIMARY_GROUP -> below(parent, user.groups().stream().limit(1));
            case SECONDARY_GROUP -> below(parent, user.groups().stream()).filter(declared::containsKey);
            case DEFAULT -> Stream.of(fromRoot(rule.queue()));
            case REJECT -> Stream.empty();
        };
        return paths.filter(path -> rule.mayCreate() || declared.containsKey(path))
                .findFirst();
    }

    private static Stream<String> below(Optional<String> parent, Stream<String> names) {
        return names.flatMap(name ->
                parent.map(path -> path + "." + name.strip().replace(".", "_dot_")).stream());
    }

    private static String fromRoot(String name) {
        return name.equals(QueueSpec.ROOT) || name.startsWith(PREFIX) ? name : PREFIX + name;
    }

    static boolean isWellFormed(String name) {
        return Stream.of(name.split("\\.", -1)).noneMatch(part -> part.isEmpty() || !part.equals(part.strip()));
    }

    private static QueueChoice malformed(String name) {
        return new QueueChoice.Rejected("'" + name + "' is not a queue name: a part of it is empty or padded");
    }

    private QueueChoice into(String path, User user) {
        if (path.length() > LONGEST_PATH) {
            return new QueueChoice.Rejected("A queue's name can have at most " + LONGEST_PATH + " characters");
        }
        if (!isWellFormed(path)) {
            return malformed(path);
        }
        List<QueueSpec> lineage = declaredLineage(path);
        QueueSpec nearest = lineage.get(lineage.size() - 1);
        boolean isDeclared = nearest.path().equals(path);
        if (isDeclared != nearest.isLeaf()) {
            return new QueueChoice.Rejected(
                    isDeclared
                            ? path + " is not a leaf queue; submit to a queue below it"
                            : path + " cannot be created, because " + nearest.path() + " is a leaf queue");
        }
        // Hadoop's FairScheduler checks who submits even while yarn.acl.enable is off.
        if (!kernelChecksAccess
                && lineage.stream()
                        .map(QueueSpec::terms)
                        .noneMatch(terms -> terms.submit().allows(user)
                                || terms.administer().allows(user))) {
            return new QueueChoice.Rejected("User " + user.name() + " may not submit applications to queue " + path
                    + ". To change that, add the user to aclSubmitApps of queue " + nearest.path() + ".");
        }
        return isDeclared
                ? new QueueChoice.Existing(path)
                : new QueueChoice.Created(Allocations.undeclaredLeaf(
                        path, allocations.of(path), allocations.nearest(path).labels()));
    }

    /** The declared queues from the root down to a path, the queue itself included. */
    private List<QueueSpec> declaredLineage(String path) {
        return IntStream.rangeClosed(0, path.length())
                .filter(end -> end == path.length() || path.charAt(end) == '.')
                .mapToObj(end -> path.substring(0, end))
                .flatMap(prefix -> Stream.ofNullable(declared.get(prefix)))
                .toList();
    }
}
