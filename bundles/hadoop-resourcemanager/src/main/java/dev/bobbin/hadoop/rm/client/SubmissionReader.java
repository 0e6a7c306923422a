package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.kernel.protocol.AskRow;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationIdNotProvidedException;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.exceptions.YARNFeatureNotEnabledException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationACLMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAccessTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;

/** Puts Hadoop's submission context in the cluster's terms. */
public record SubmissionReader(Messages messages) {
    // Far above any real lifetime, and far below what would overflow in milliseconds.
    private static final long LONGEST_LIFETIME_SECONDS = Integer.MAX_VALUE;

    public Submission read(ApplicationSubmissionContextProto context, User user) throws YarnException {
        if (!context.hasApplicationId()) {
            throw new ApplicationIdNotProvidedException(
                    "The submission has no application id; get one from getNewApplication");
        }
        if (context.hasReservationId()) {
            throw new YARNFeatureNotEnabledException("Bobbin does not support reservations; submit without one");
        }
        SubmissionContext submitted = new SubmissionContext(context);
        try {
            submitted.credentials();
        } catch (IOException | RuntimeException e) {
            throw new YarnException("The master's tokens are not in the format of Hadoop's Credentials: " + e);
        }
        long window = context.getAttemptFailuresValidityInterval();
        return new Submission(
                Ids.of(context.getApplicationId()),
                ownership(context, user),
                context.getApplicationName(),
                StringUtils.left(context.getApplicationType(), YarnConfiguration.APPLICATION_TYPE_LENGTH),
                context.getQueue().strip(),
                context.hasPriority() ? OptionalInt.of(context.getPriority().getPriority()) : OptionalInt.empty(),
                Set.copyOf(context.getApplicationTagsList()),
                context.getUnmanagedAm() ? List.of() : master(context),
                Messages.partition(context.hasNodeLabelExpression(), context.getNodeLabelExpression()),
                new Submission.Retries(
                        context.getMaxAppAttempts(),
                        window > 0 ? Optional.of(Duration.ofMillis(window)) : Optional.empty(),
                        context.getKeepContainersAcrossApplicationAttempts()),
                lifetime(context),
                submitted.payload());
    }

    public static Ownership ownership(ApplicationSubmissionContextProto context, User owner) {
        SubmissionContext submitted = new SubmissionContext(context);
        return Ownership.parse(
                owner,
                holders(submitted, ApplicationAccessTypeProto.APPACCESS_VIEW_APP),
                holders(submitted, ApplicationAccessTypeProto.APPACCESS_MODIFY_APP));
    }

    private static String holders(SubmissionContext submitted, ApplicationAccessTypeProto right) {
        return submitted.master().getApplicationACLsList().stream()
                .filter(acl -> acl.getAccessType() == right)
                .findFirst()
                .map(ApplicationACLMapProto::getAcl)
                .orElse("");
    }

    /** The row for anywhere gives the size, and the others only places. */
    private List<AskRow> master(ApplicationSubmissionContextProto context) throws YarnException {
        if (!context.hasAmContainerSpec()) {
            throw new YarnException("The submission has no launch context for its master, and is not unmanaged");
        }
        List<ResourceRequestProto> requests = context.getAmContainerResourceRequestList();
        if (requests.isEmpty()) {
            if (!context.hasResource()) {
                throw new InvalidResourceRequestException("The submission does not say what its master needs");
            }
            requests = List.of(ResourceRequestProto.newBuilder()
                    .setResourceName(AskRow.ANYWHERE)
                    .setCapability(context.getResource())
                    .build());
        }
        List<ResourceRequestProto> anywhere = requests.stream()
                .filter(request -> request.getResourceName().equals(AskRow.ANYWHERE))
                .toList();
        if (anywhere.size() != 1) {
            throw new InvalidResourceRequestException(
                    "The requests for the master must include exactly one for '*', not " + anywhere.size());
        }
        List<AskRow> rows = new ArrayList<>();
        for (ResourceRequestProto request : requests) {
            rows.add(messages.ask(request.toBuilder()
                    .setCapability(anywhere.get(0).getCapability())
                    .build()));
        }
        return rows;
    }

    private static Optional<Duration> lifetime(ApplicationSubmissionContextProto context) throws YarnException {
        if (context.getApplicationTimeoutsCount() == 0) {
            return Optional.empty();
        }
        // The lifetime is the only kind of timeout there is.
        long seconds = context.getApplicationTimeouts(0).getTimeout();
        if (seconds <= 0) {
            throw new YarnException("An application's lifetime must be a positive number of seconds, not " + seconds);
        }
        return Optional.of(Duration.ofSeconds(Math.min(seconds, LONGEST_LIFETIME_SECONDS)));
    }
}
