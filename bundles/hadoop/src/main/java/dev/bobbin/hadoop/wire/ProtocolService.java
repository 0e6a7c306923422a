package dev.bobbin.hadoop.wire;

import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.MethodDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.ServiceDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Message;

/** A service that takes only its descriptors from a generated one. */
public abstract class ProtocolService implements BlockingService {
    private final BlockingService protocol;

    protected ProtocolService(BlockingService protocol) {
        this.protocol = protocol;
    }

    @Override
    public ServiceDescriptor getDescriptorForType() {
        return protocol.getDescriptorForType();
    }

    @Override
    public Message getRequestPrototype(MethodDescriptor method) {
        return protocol.getRequestPrototype(method);
    }

    @Override
    public Message getResponsePrototype(MethodDescriptor method) {
        return protocol.getResponsePrototype(method);
    }
}
