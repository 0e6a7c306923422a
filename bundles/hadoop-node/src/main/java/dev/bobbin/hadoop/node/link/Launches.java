package dev.bobbin.hadoop.node.link;

import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.hadoop.wire.DeviceTags;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LogRules;
import dev.bobbin.node.port.Program;
import dev.bobbin.node.port.RetryContext;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.InvalidProtocolBufferException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerRetryContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerRetryPolicyProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringLocalResourceMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.URLProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;

/** Reads a start request into the node's terms. */
final class Launches {
    private Launches() {}

    /**
     * The user, the size and the log rules come from the token, which the caller cannot alter.
     *
     * @throws YarnException if the request is malformed
     */
    static Launch of(ContainerTokenIdentifierProto grant, ContainerLaunchContextProto context) throws YarnException {
        if (grant.getExecutionType() != ExecutionTypeProto.GUARANTEED) {
            throw new YarnException("This NodeManager does not run opportunistic containers");
        }
        Map<String, LocalResource> files = new HashMap<>();
        for (StringLocalResourceMapProto file : context.getLocalResourcesList()) {
            files.put(file.getKey(), resource(file.getKey(), file.getValue()));
        }
        Map<String, String> environment = new HashMap<>();
        context.getEnvironmentList().forEach(variable -> environment.put(variable.getKey(), variable.getValue()));
        Map<String, Bytes> serviceData = new HashMap<>();
        context.getServiceDataList()
                .forEach(data ->
                        serviceData.put(data.getKey(), new Bytes(data.getValue().toByteArray())));
        return new Launch(
                Ids.of(grant.getContainerId()),
                new Bytes(grant.toByteArray()),
                new Submitter(grant.getAppSubmitter(), tokenFile(context.getTokens())),
                Resources.of(
                        grant.getResource().getMemory(), grant.getResource().getVirtualCores()),
                extras(grant),
                grant.hasContainerType() && grant.getContainerType() == ContainerTypeProto.APPLICATION_MASTER,
                new Program(
                        List.copyOf(context.getCommandList()),
                        environment,
                        files,
                        retries(context.getContainerRetryContext())),
                serviceData,
                logRules(grant.getLogAggregationContext(), context));
    }

    private static ExtendedResources extras(ContainerTokenIdentifierProto grant) {
        Map<String, Long> amounts = new HashMap<>();
        for (ResourceInformationProto type : grant.getResource().getResourceValueMapList()) {
            if (type.getValue() > 0) {
                amounts.put(type.getKey(), type.getValue());
            }
        }
        amounts.keySet().removeAll(List.of(ResourceType.MEMORY, ResourceType.VCORES));
        List<String> tags = grant.getAllocationTagsList();
        return new ExtendedResources(
                amounts,
                GpuSharing.slotIn(tags),
                Optional.of(DeviceTags.poolsIn(tags))
                        .filter(ids -> !ids.isEmpty())
                        .map(ids -> new ExtendedResources.Pools(ids, tags.contains(DeviceTags.REQUIRED))));
    }

    /** The token that {@link #of} put in a launch. */
    static ContainerTokenIdentifierProto grant(Bytes token) {
        try {
            return ContainerTokenIdentifierProto.parseFrom(token.toArray());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("Not a container token", e);
        }
    }

    /** Written afresh, since the field may be empty, or padded as Spark's is. */
    private static Bytes tokenFile(ByteString tokens) throws YarnException {
        try {
            return new Bytes(Tokens.file(Tokens.credentials(tokens)).toByteArray());
        } catch (IOException | RuntimeException e) {
            throw new YarnException("The launch context's tokens are not in Hadoop's Credentials format: " + e);
        }
    }

    private static LocalResource resource(String name, LocalResourceProto proto) throws YarnException {
        URLProto url = proto.getResource();
        if (url.getFile().isEmpty() || !proto.hasType() || !proto.hasVisibility()) {
            throw new YarnException("The local resource '" + name + "' needs a URL, a type and a visibility");
        }
        // Built as text: a name service such as ns_1 is no host name to the URI class.
        String authority = url.getHost().isEmpty()
                ? null
                : (url.getUserInfo().isEmpty() ? "" : url.getUserInfo() + "@")
                        + url.getHost()
                        + (url.getPort() > 0 ? ":" + url.getPort() : "");
        try {
            return new LocalResource(
                    new URI(url.getScheme().isEmpty() ? null : url.getScheme(), authority, url.getFile(), null, null)
                            .normalize(),
                    proto.getTimestamp(),
                    LocalResource.Type.valueOf(proto.getType().name()),
                    LocalResource.Visibility.valueOf(proto.getVisibility().name()),
                    proto.getPattern());
        } catch (URISyntaxException e) {
            throw new YarnException("The local resource '" + name + "' has a bad URL: " + e.getMessage());
        }
    }

    private static RetryContext retries(ContainerRetryContextProto proto) {
        boolean onAll = proto.getRetryPolicy() == ContainerRetryPolicyProto.RETRY_ON_ALL_ERRORS;
        boolean onSome = proto.getRetryPolicy() == ContainerRetryPolicyProto.RETRY_ON_SPECIFIC_ERROR_CODES
                && proto.getErrorCodesCount() > 0;
        return onAll || onSome
                ? new RetryContext(
                        proto.getMaxRetries(),
                        onAll ? Set.of() : Set.copyOf(proto.getErrorCodesList()),
                        Duration.ofMillis(proto.getRetryInterval()),
                        Duration.ofMillis(Math.max(0, proto.getFailuresValidityInterval())))
                : RetryContext.NEVER;
    }

    private static LogRules logRules(LogAggregationContextProto proto, ContainerLaunchContextProto context) {
        Map<String, String> acls = new HashMap<>();
        context.getApplicationACLsList()
                .forEach(acl -> acls.put(acl.getAccessType().name().replace("APPACCESS_", ""), acl.getAcl()));
        return new LogRules(
                new LogRules.Filter(proto.getIncludePattern(), proto.getExcludePattern()),
                new LogRules.Filter(
                        proto.getRolledLogsIncludePattern(),
                        proto.hasRolledLogsExcludePattern() ? proto.getRolledLogsExcludePattern() : ""),
                proto.getLogAggregationPolicyClassName(),
                proto.getLogAggregationPolicyParameters(),
                acls);
    }
}
