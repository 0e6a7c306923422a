package dev.bobbin.device.kubernetes;

import dev.bobbin.device.cdi.spec.CdiEdits;
import io.grpc.MethodDescriptor;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The methods and messages of {@code k8s.io/kubelet/pkg/apis/deviceplugin/v1beta1}. Only this class knows the fields' numbers. */
final class PluginApi {
    static final String VERSION = "v1beta1";
    static final String REGISTRATION = VERSION + ".Registration";
    private static final String PLUGIN = VERSION + ".DevicePlugin";

    static final MethodDescriptor<ProtoMessage, ProtoMessage> REGISTER = unary(REGISTRATION, "Register");
    static final MethodDescriptor<ProtoMessage, ProtoMessage> OPTIONS = unary(PLUGIN, "GetDevicePluginOptions");
    static final MethodDescriptor<ProtoMessage, ProtoMessage> PREFER = unary(PLUGIN, "GetPreferredAllocation");
    static final MethodDescriptor<ProtoMessage, ProtoMessage> ALLOCATE = unary(PLUGIN, "Allocate");
    static final MethodDescriptor<ProtoMessage, ProtoMessage> PRE_START = unary(PLUGIN, "PreStartContainer");
    static final MethodDescriptor<ProtoMessage, ProtoMessage> WATCH = unary(PLUGIN, "ListAndWatch").toBuilder()
            .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
            .build();

    private PluginApi() {}

    private static MethodDescriptor<ProtoMessage, ProtoMessage> unary(String service, String name) {
        return MethodDescriptor.newBuilder(ProtoMessage.MARSHALLER, ProtoMessage.MARSHALLER)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(service + "/" + name)
                .build();
    }

    /** Which of the optional methods a plugin wants called. */
    record Options(boolean needsPreStart, boolean hasPreferences) {
        static Options read(ProtoMessage message) {
            return new Options(message.flag(1), message.flag(2));
        }
    }

    /** {@code endpoint} is the name of the plugin's socket in the kubelet's folder. */
    record Registration(String version, String endpoint, String resource, Options options) {
        static Registration read(ProtoMessage message) {
            return new Registration(
                    message.text(1), message.text(2), message.text(3), Options.read(message.message(4)));
        }
    }

    /** A device as its plugin lists it. */
    record Listed(String id, String health, List<Long> numaNodes) {
        static List<Listed> readAll(ProtoMessage response) {
            return response.messages(1).stream()
                    .map(device -> new Listed(
                            device.text(1),
                            device.text(2),
                            device.message(3).messages(1).stream()
                                    .map(node -> node.number(1))
                                    .toList()))
                    .toList();
        }

        boolean isHealthy() {
            return health.equals("Healthy");
        }
    }

    /** What a plugin wants for one container: edits, and the entries of CDI files that have more. */
    record Allocation(CdiEdits edits, List<String> cdiNames) {
        /** Before the API had a field for them, plugins named CDI's entries in annotations. */
        private static final String CDI_ANNOTATION = "cdi.k8s.io/";

        static Allocation read(ProtoMessage response) throws IOException {
            if (response.messages(1).size() != 1) {
                throw new IOException(
                        "Allocate answered for " + response.messages(1).size() + " containers, not for one");
            }
            ProtoMessage container = response.message(1);
            List<CdiEdits> edits = new ArrayList<>();
            container.map(1).forEach((name, value) -> edits.add(CdiEdits.variable(name, value)));
            for (ProtoMessage mount : container.messages(2)) {
                edits.add(CdiEdits.mount(path(mount.text(2)), path(mount.text(1)), mount.flag(3)));
            }
            for (ProtoMessage file : container.messages(3)) {
                Path onHost = path(file.text(2));
                edits.add(CdiEdits.file(onHost, file.text(1).isEmpty() ? onHost : path(file.text(1)), file.text(3)));
            }
            Stream<String> annotated = container.map(4).entrySet().stream()
                    .filter(annotation -> annotation.getKey().startsWith(CDI_ANNOTATION))
                    .flatMap(annotation -> Stream.of(annotation.getValue().split(",")));
            return new Allocation(
                    edits.stream().reduce(CdiEdits.NONE, CdiEdits::and),
                    Stream.concat(container.messages(5).stream().map(device -> device.text(1)), annotated)
                            .distinct()
                            .toList());
        }

        private static Path path(String text) throws IOException {
            if (!text.matches("/\\P{Cntrl}*")) {
                throw new IOException("Allocate named '" + text + "', which is no absolute path");
            }
            try {
                return Path.of(text).normalize();
            } catch (InvalidPathException e) {
                throw new IOException("Allocate named '" + text + "', which this machine's locale cannot encode", e);
            }
        }
    }

    static ProtoMessage allocateRequest(List<String> ids) {
        return ProtoMessage.EMPTY.with(1, ProtoMessage.EMPTY.with(1, ids));
    }

    static ProtoMessage preStartRequest(List<String> ids) {
        return ProtoMessage.EMPTY.with(1, ids);
    }

    static ProtoMessage preferenceRequest(List<String> available, int count) {
        return ProtoMessage.EMPTY.with(1, ProtoMessage.EMPTY.with(1, available).with(3, count));
    }

    static List<String> preferred(ProtoMessage response) {
        return response.message(1).texts(1);
    }
}
