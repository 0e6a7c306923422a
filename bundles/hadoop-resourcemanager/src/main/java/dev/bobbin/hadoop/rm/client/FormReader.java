package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base64;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.api.records.impl.pb.ProtoUtils;
import org.apache.hadoop.yarn.api.records.impl.pb.URLPBImpl;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LocalResourceVisibilityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;

/** Reads a submission over REST by way of the context that one over RPC has, which is also what is stored. */
public record FormReader(ResourceCodec resources) {
    /** Every refusal is a {@link KernelException}. */
    public Submission read(SubmissionForm form, User owner) {
        try {
            return new SubmissionReader(new Messages(resources)).read(context(form), owner);
        } catch (YarnException | IOException | IllegalArgumentException e) {
            throw new KernelException(KernelException.Fault.INVALID_REQUEST, Causes.summary(e));
        }
    }

    private ApplicationSubmissionContextProto context(SubmissionForm form) throws IOException {
        ApplicationSubmissionContextProto.Builder context = ApplicationSubmissionContextProto.newBuilder()
                .setApplicationId(Ids.proto(form.id()))
                .setApplicationName(form.name())
                .setApplicationType(form.type())
                .setQueue(form.queue())
                .addAllApplicationTags(form.tags().stream()
                        .map(tag -> tag.toLowerCase(Locale.ROOT))
                        .toList())
                .setUnmanagedAm(form.isUnmanaged())
                .setMaxAppAttempts(form.maxAttempts())
                .setAttemptFailuresValidityInterval(form.failureWindowMillis())
                .setKeepContainersAcrossApplicationAttempts(form.keepsContainers())
                .setCancelTokensWhenComplete(form.cancelsTokens())
                .setAmContainerSpec(launch(form.master()));
        form.priority().ifPresent(priority -> context.setPriority(Messages.priority(priority)));
        form.label().ifPresent(context::setNodeLabelExpression);
        if (!form.resources().isEmpty()) {
            ResourceRequestProto.Builder request = ResourceRequestProto.newBuilder()
                    .setResourceName(AskRow.ANYWHERE)
                    .setCapability(size(form.resources()));
            form.masterLabel().ifPresent(request::setNodeLabelExpression);
            context.addAmContainerResourceRequest(request);
        }
        form.logRules().forEach((name, value) -> logRule(context.getLogAggregationContextBuilder(), name, value));
        return context.build();
    }

    private ResourceProto size(Map<String, String> amounts) {
        String list = amounts.entrySet().stream()
                .map(amount -> amount.getKey() + "=" + amount.getValue())
                .collect(Collectors.joining(","));
        return resources.proto(resources.types().parse(list, Resources.NONE));
    }

    private static void logRule(LogAggregationContextProto.Builder rules, String name, String value) {
        switch (name) {
            case "log-include-pattern" -> rules.setIncludePattern(value);
            case "log-exclude-pattern" -> rules.setExcludePattern(value);
            case "rolled-log-include-pattern" -> rules.setRolledLogsIncludePattern(value);
            case "rolled-log-exclude-pattern" -> rules.setRolledLogsExcludePattern(value);
            case "log-aggregation-policy-class-name" -> rules.setLogAggregationPolicyClassName(value);
            case "log-aggregation-policy-parameters" -> rules.setLogAggregationPolicyParameters(value);
            default -> throw new IllegalArgumentException("log-aggregation-context has no field " + name);
        }
    }

    private static ContainerLaunchContextProto.Builder launch(SubmissionForm.Master master) throws IOException {
        ContainerLaunchContextProto.Builder launch = ContainerLaunchContextProto.newBuilder()
                .addAllCommand(master.commands())
                .setTokens(credentials(master));
        master.environment()
                .forEach((name, value) ->
                        launch.addEnvironmentBuilder().setKey(name).setValue(value));
        master.files()
                .forEach((name, file) ->
                        launch.addLocalResourcesBuilder().setKey(name).setValue(file(file)));
        master.serviceData()
                .forEach((name, data) -> launch.addServiceDataBuilder()
                        .setKey(name)
                        .setValue(ByteString.copyFrom(Base64.decodeBase64(data))));
        master.acls()
                .forEach((right, list) -> launch.addApplicationACLsBuilder()
                        .setAccessType(ProtoUtils.convertToProtoFormat(word(ApplicationAccessType.class, right)))
                        .setAcl(list));
        return launch;
    }

    private static LocalResourceProto.Builder file(SubmissionForm.File file) {
        return LocalResourceProto.newBuilder()
                .setResource(((URLPBImpl) URL.fromURI(URI.create(file.uri()))).getProto())
                .setType(word(LocalResourceTypeProto.class, file.type()))
                .setVisibility(word(LocalResourceVisibilityProto.class, file.visibility()))
                .setSize(file.size())
                .setTimestamp(file.timestamp())
                .setPattern(file.pattern());
    }

    private static <E extends Enum<E>> E word(Class<E> words, String text) {
        return Stream.of(words.getEnumConstants())
                .filter(word -> word.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + text + "' is not one of " + Arrays.toString(words.getEnumConstants())));
    }

    private static ByteString credentials(SubmissionForm.Master master) throws IOException {
        Credentials credentials = new Credentials();
        for (Map.Entry<String, String> entry : master.tokens().entrySet()) {

            try {
                credentials.addToken(new Text(entry.getKey()), Tokens.fromUrlForm(entry.getValue()));
            } catch (IOException | RuntimeException e) {
                throw new IllegalArgumentException("The token " + entry.getKey() + " is not in Hadoop's URL form");
            }
        }
        master.secrets()
                .forEach((name, secret) -> credentials.addSecretKey(new Text(name), Base64.decodeBase64(secret)));
        ByteString.Output bytes = ByteString.newOutput();
        credentials.writeTokenStorageToStream(new DataOutputStream(bytes));
        return bytes.toByteString();
    }
}
