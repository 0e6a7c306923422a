package dev.bobbin.hadoop.rm.client;

import dev.bobbin.cluster.report.ApplicationReport;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.ApplicationsRequestScopeProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationsRequestProto;

/** Which applications a {@code getApplications} call wants. A criterion that it leaves out admits all. */
record ApplicationFilter(GetApplicationsRequestProto request, String caller) implements Predicate<ApplicationReport> {
    long limit() {
        return request.hasLimit() ? Math.max(0, request.getLimit()) : Long.MAX_VALUE;
    }

    @Override
    public boolean test(ApplicationReport application) {
        return admits(request.getApplicationTypesList(), application.type()::equalsIgnoreCase)
                && admits(request.getApplicationStatesList(), ApplicationMessages.state(application)::equals)
                && admits(request.getUsersList(), application.user()::equals)
                && admits(request.getQueuesList(), queue -> QueueQueries.isNamed(application.queue(), queue))
                && admits(request.getApplicationTagsList(), application.tags()::contains)
                && (!request.hasName() || request.getName().equals(application.name()))
                && (request.getScope() != ApplicationsRequestScopeProto.OWN || caller.equals(application.user()))
                && application.submittedAt() >= request.getStartBegin()
                && (!request.hasStartEnd() || application.submittedAt() <= request.getStartEnd())
                && application.finishedAt() >= request.getFinishBegin()
                && (!request.hasFinishEnd() || application.finishedAt() <= request.getFinishEnd());
    }

    private static <T> boolean admits(List<T> wanted, Predicate<T> matches) {
        return wanted.isEmpty() || wanted.stream().anyMatch(matches);
    }
}
