package dev.bobbin.hadoop.rm.store;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.thirdparty.protobuf.UnknownFieldSet;

/** A protobuf message by the numbers of its fields. The classes of the stores' messages are in Hadoop's ResourceManager, which is not carried. */
record ProtoFields(UnknownFieldSet fields) {
    static ProtoFields parse(byte[] bytes) throws IOException {
        return new ProtoFields(UnknownFieldSet.parseFrom(bytes));
    }

    Optional<Long> number(int field) {
        return fields.getField(field).getVarintList().stream().findFirst();
    }

    List<ByteString> repeated(int field) {
        return fields.getField(field).getLengthDelimitedList();
    }

    Optional<ByteString> bytes(int field) {
        return repeated(field).stream().findFirst();
    }

    String text(int field) {
        return bytes(field).map(ByteString::toStringUtf8).orElse("");
    }

    /** A message that was cut off between two fields parses, and shows it only by what it lacks. */
    long requiredNumber(int field) throws IOException {
        return number(field).orElseThrow(() -> lacks(field));
    }

    ByteString requiredBytes(int field) throws IOException {
        return bytes(field).orElseThrow(() -> lacks(field));
    }

    private static IOException lacks(int field) {
        return new IOException("it lacks field " + field);
    }

    /** Makes a message. */
    static final class Writer {
        private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

        Writer number(int field, long value) {
            fields.mergeField(
                    field, UnknownFieldSet.Field.newBuilder().addVarint(value).build());
            return this;
        }

        Writer bytes(int field, ByteString value) {
            fields.mergeLengthDelimitedField(field, value);
            return this;
        }

        Writer text(int field, String value) {
            return bytes(field, ByteString.copyFromUtf8(value));
        }

        Writer message(int field, Message value) {
            return bytes(field, value.toByteString());
        }

        byte[] toBytes() {
            return fields.build().toByteArray();
        }
    }
}
