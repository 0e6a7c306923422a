package dev.bobbin.api.view;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.osgi.annotation.versioning.ProviderType;

/** A usable node. */
@ProviderType
public interface NodeView {
    /** Its name, which unlike the view may be kept between calls. */
    NodeId id();

    /** A path such as {@code /default-rack}. */
    String rack();

    /** All that it offers, used or not. */
    Resources capacity();

    /** Its attributes by their full names, such as {@code nm.yarn.io/os}. */
    Map<String, String> attributes();

    /**
     * The thousandths in use on each GPU that holds fractions. These GPUs are not among the whole ones in {@link #used}, and
     * take no container that wants a whole one.
     */
    List<Integer> sharedGpus();

    /** Its usable GPUs by model, memory, link group and NUMA node. Empty if it does not tell, as Hadoop's NodeManager does not. */
    List<GpuPool> gpuPools();

    /** The same pools, each with the count of those that no container has, wholly or in part. Reservations do not count. */
    List<GpuPool> freeGpus();

    /** May exceed the capacity in a type that the calculator does not enforce, or did not at the time. */
    Resources used();

    /** Those of all applications. Their shapes add up to {@link #used}. */
    Collection<? extends ContainerView> containers();

    /** How many of its containers carry an allocation tag, counting only the given applications' ones. */
    int tagCount(String tag, Predicate<ApplicationId> applications);

    /** The asks for which room is being kept here, once for each container. */
    List<? extends AskView> reservations();
}
