package dev.bobbin.device.kubernetes;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A message of Protocol Buffers, by the numbers of its fields. The API is too small to be worth a compiler in the build. */
record ProtoMessage(UnknownFieldSet fields) {
    static final ProtoMessage EMPTY = new ProtoMessage(UnknownFieldSet.getDefaultInstance());

    static final MethodDescriptor.Marshaller<ProtoMessage> MARSHALLER = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ProtoMessage message) {
            return new ByteArrayInputStream(message.fields.toByteArray());
        }

        @Override
        public ProtoMessage parse(InputStream bytes) {
            try {
                return new ProtoMessage(UnknownFieldSet.parseFrom(bytes));
            } catch (IOException e) {
                throw malformed(e);
            }
        }
    };

    private static RuntimeException malformed(IOException cause) {
        return Status.INTERNAL
                .withDescription("a malformed message")
                .withCause(cause)
                .asRuntimeException();
    }

    List<String> texts(int field) {
        return fields.getField(field).getLengthDelimitedList().stream()
                .map(ByteString::toStringUtf8)
                .toList();
    }

    String text(int field) {
        return texts(field).stream().reduce("", (earlier, later) -> later);
    }

    long number(int field) {
        return fields.getField(field).getVarintList().stream().reduce(0L, (earlier, later) -> later);
    }

    boolean flag(int field) {
        return number(field) != 0;
    }

    List<ProtoMessage> messages(int field) {
        List<ProtoMessage> messages = new ArrayList<>();
        for (ByteString bytes : fields.getField(field).getLengthDelimitedList()) {
            try {
                messages.add(new ProtoMessage(UnknownFieldSet.parseFrom(bytes)));
            } catch (InvalidProtocolBufferException e) {
                throw malformed(e);
            }
        }
        return messages;
    }

    ProtoMessage message(int field) {
        return messages(field).stream().reduce(EMPTY, (earlier, later) -> later);
    }

    Map<String, String> map(int field) {
        Map<String, String> map = new TreeMap<>();
        messages(field).forEach(entry -> map.put(entry.text(1), entry.text(2)));
        return map;
    }

    ProtoMessage with(int field, List<String> texts) {
        UnknownFieldSet.Builder more = fields.toBuilder();
        texts.forEach(text -> more.mergeLengthDelimitedField(field, ByteString.copyFromUtf8(text)));
        return new ProtoMessage(more.build());
    }

    ProtoMessage with(int field, int number) {
        return new ProtoMessage(
                fields.toBuilder().mergeVarintField(field, number).build());
    }

    ProtoMessage with(int field, ProtoMessage inner) {
        return new ProtoMessage(fields.toBuilder()
                .mergeLengthDelimitedField(field, inner.fields.toByteString())
                .build());
    }
}
