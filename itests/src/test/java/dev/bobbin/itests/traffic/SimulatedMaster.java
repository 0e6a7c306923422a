package dev.bobbin.itests.traffic;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.yarn.api.pb.PlacementConstraintToProtoConverter;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.FinalApplicationStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PlacementConstraintProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceSizingProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SchedulingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FinishApplicationMasterRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FinishApplicationMasterResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.RegisterApplicationMasterRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.RegisterApplicationMasterResponseProto;

/** An unmanaged master that hands what it is granted to the simulated nodes. Thread-safe. */
final class SimulatedMaster {
    private static final PlacementConstraintProto APART = new PlacementConstraintToProtoConverter(
                    PlacementConstraints.targetNotIn(
                                    PlacementConstraints.NODE,
                                    PlacementConstraints.PlacementTargets.allocationTag("worker"))
                            .build())
            .convert();

    private final Plan plan;
    private final Managers.Link scheduler;
    private final List<ResourceProto> sizes;
    private final Holdings holdings;
    private final int[] wanted;
    /** By priority, what the ResourceManager has been asked for and has not been seen to grant. */
    private final int[] outstanding;

    private int responseId;
    private boolean isFinished;
    private volatile long lastGrant = System.nanoTime();

    /** Submits its application, and registers. */
    SimulatedMaster(Plan plan, int index, long seed, Managers managers, Map<String, SimulatedNode> nodes)
            throws IOException, InterruptedException {
        this.plan = plan;
        String user = Plan.user(index % plan.users());
        ApplicationReportProto application;
        try (Submitter submitter = new Submitter(managers, user)) {
            application = submitter.submitUnmanaged(Plan.queue(index % plan.queues()));
        }
        scheduler = managers
        .new Link(Managers.Protocol.MASTER, new RpcConnection.Identity(user, Optional.of(application.getAmRmToken())));
        List<Size> own = Size.ofMaster(plan, index);
        outstanding = new int[own.size()];
        register();

        sizes = own.stream().map(Size::toProto).toList();
        holdings = new Holdings(plan, application.getCurrentApplicationAttemptId(), own, nodes, new Random(seed));
        double unit = (double) plan.containers()
                / plan.masters()
                / own.stream().mapToInt(Size::weight).sum();
        wanted = own.stream()
                .mapToInt(size -> (int) Math.ceil(unit * size.weight()))
                .toArray();
    }

    private void register() throws IOException, InterruptedException {
        scheduler.call(
                "registerApplicationMaster",
                RegisterApplicationMasterRequestProto.newBuilder()
                        .setHost("localhost")
                        .setRpcPort(-1)
                        .setTrackingUrl("")
                        .build(),
                RegisterApplicationMasterResponseProto.parser());
        responseId = 0;
        Arrays.fill(outstanding, 0);
    }

    /**
     * Asks for all that it lacks, and returns how many containers came. Like Hadoop's client it sends only the rows that have
     * changed, since a row also asks again for what has been granted and not yet fetched.
     */
    synchronized int heartbeat() throws IOException, InterruptedException {
        if (isFinished) {
            return 0;
        }
        AllocateRequestProto.Builder request = AllocateRequestProto.newBuilder();
        for (int priority = 0; priority < wanted.length; priority++) {
            int missing = Math.max(0, wanted[priority] - holdings.count(priority));
            if (plan.has(Plan.Trait.APART)) {
                request.addSchedulingRequests(apart(priority, missing));
            } else if (missing != outstanding[priority] || plan.has(Plan.Trait.REPEATING)) {
                request.addAsk(row(priority, missing));
                outstanding[priority] = missing;
            }
        }
        return exchange(request);
    }

    /** Asks for one container, and calls until it has come. */
    synchronized void obtainOne() throws IOException, InterruptedException {
        AllocateRequestProto.Builder request = AllocateRequestProto.newBuilder().addAsk(row(0, 1));
        while (exchange(request) == 0) {
            request.clear();
        }
    }

    synchronized void callIdly() throws IOException, InterruptedException {
        exchange(AllocateRequestProto.newBuilder());
    }

    /** By {@link System#nanoTime}. */
    long lastGrant() {
        return lastGrant;
    }

    synchronized int held() {
        return holdings.all().size();
    }

    /** Asks for no more, and tells whether it has heard of the end of all that it had. */
    synchronized boolean drain() throws IOException, InterruptedException {
        Arrays.fill(wanted, 0);
        // Every row is sent, since one that crossed its grants has left more demand than is counted here.
        Arrays.fill(outstanding, -1);
        return heartbeat() == 0 && holdings.all().isEmpty();
    }

    synchronized void finish() throws IOException, InterruptedException {
        isFinished = true;
        FinishApplicationMasterRequestProto request = FinishApplicationMasterRequestProto.newBuilder()
                .setFinalApplicationStatus(FinalApplicationStatusProto.APP_SUCCEEDED)
                .build();
        try (scheduler) {
            scheduler.call("finishApplicationMaster", request, FinishApplicationMasterResponseProto.parser());
        }
    }

    private ResourceRequestProto row(int priority, int count) {
        return ResourceRequestProto.newBuilder()
                .setPriority(PriorityProto.newBuilder().setPriority(priority))
                .setResourceName("*")
                .setCapability(sizes.get(priority))
                .setNumContainers(count)
                .setRelaxLocality(true)
                .build();
    }

    private SchedulingRequestProto apart(int priority, int count) {
        return SchedulingRequestProto.newBuilder()
                .setPriority(PriorityProto.newBuilder().setPriority(priority))
                .setAllocationRequestId(1)
                .addAllocationTags("worker")
                .setPlacementConstraint(APART)
                .setExecutionType(
                        ExecutionTypeRequestProto.newBuilder().setExecutionType(ExecutionTypeProto.GUARANTEED))
                .setResourceSizing(ResourceSizingProto.newBuilder()
                        .setNumAllocations(count)
                        .setResources(sizes.get(priority)))
                .build();
    }

    private int exchange(AllocateRequestProto.Builder request) throws IOException, InterruptedException {
        AllocateResponseProto answer;
        try {
            answer = scheduler.call(
                    "allocate", request.setResponseId(responseId).build(), AllocateResponseProto.parser());
        } catch (RemoteException e) {
            if (!plan.has(Plan.Trait.RECOVERING)
                    || !e.getClassName().endsWith("ApplicationMasterNotRegisteredException")) {
                throw e;
            }
            register();
            return heartbeat();
        }
        responseId = answer.getResponseId();
        holdings.accept(answer);
        for (ContainerProto container : answer.getAllocatedContainersList()) {
            outstanding[container.getPriority().getPriority()]--;
        }
        if (answer.getAllocatedContainersCount() > 0) {
            lastGrant = System.nanoTime();
        }
        return answer.getAllocatedContainersCount();
    }
}
