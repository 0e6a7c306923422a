package dev.bobbin.hadoop.flow;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.ipc.Server;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Sends four calls inside Hadoop's server to {@link RequestLimiter} and {@link Acceptor}. The server has no setting or method to override
 * that opens its socket, or runs before a request has wholly arrived, so two of its classes are defined here, before its class loader comes to them.
 */
public final class ServerPatch {
    private static final String INFLOW = "dev/bobbin/hadoop/flow/RequestLimiter";
    private static final String ACCEPTOR = "dev/bobbin/hadoop/flow/Acceptor";
    private static final String CONNECTION = "Lorg/apache/hadoop/ipc/Server$Connection;";
    private static final int THIS = 0;
    private static final int FIRST_ARGUMENT = 1;

    private static boolean applied;

    private ServerPatch() {}

    /**
     * The one call of {@code callee} in {@code caller} goes to {@code hook} instead.
     *
     * @param callee the end of its name, which is {@code package/Class.method}
     * @param owner the class that has the hook
     * @param locals the caller's variables that the hook gets after the callee's receiver and arguments
     */
    private record Detour(
            String caller, String callee, String owner, String hook, String descriptor, List<Integer> locals) {}

    /** Call before the first server is built. It fails if Hadoop's code is not as expected. */
    public static synchronized void apply() {
        if (applied) {
            return;
        }
        define(
                "Server$Connection",
                new Detour("readAndProcess", ".checkDataLength", INFLOW, "admit", "(" + CONNECTION + "I)V", List.of()),
                new Detour(
                        "unwrapPacketAndProcessRpcs",
                        ".allocate",
                        INFLOW,
                        "allocateUnwrapped",
                        "(I" + CONNECTION + ")Ljava/nio/ByteBuffer;",
                        List.of(THIS)));
        define(
                "Server$Listener",
                new Detour(
                        "<init>",
                        "ServerSocketChannel.open",
                        ACCEPTOR,
                        "open",
                        "(Lorg/apache/hadoop/ipc/Server;)Ljava/nio/channels/ServerSocketChannel;",
                        List.of(FIRST_ARGUMENT)),
                new Detour(
                        "doRead",
                        ".readAndProcess",
                        INFLOW,
                        "read",
                        "(" + CONNECTION + "Ljava/nio/channels/SelectionKey;)I",
                        List.of(FIRST_ARGUMENT)));
        applied = true;
    }

    private static void define(String name, Detour... detours) {
        try (InputStream original = Objects.requireNonNull(Server.class.getResourceAsStream(name + ".class"), name)) {
            byte[] code = original.readAllBytes();
            for (Detour detour : detours) {
                code = patch(code, detour);
            }
            MethodHandles.privateLookupIn(Server.class, MethodHandles.lookup()).defineClass(code);
        } catch (IOException | IllegalAccessException e) {
            throw new LinkageError("Cannot patch Hadoop's " + name, e);
        }
    }

    private static byte[] patch(byte[] code, Detour detour) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        Patcher patcher = new Patcher(writer, detour);
        reader.accept(patcher, 0);
        if (patcher.calls != 1) {
            throw new LinkageError("Hadoop's " + detour.caller() + " calls " + detour.callee() + " " + patcher.calls
                    + " times, not once");
        }
        return writer.toByteArray();
    }

    private static final class Patcher extends ClassVisitor {
        private final Detour detour;
        int calls;

        Patcher(ClassWriter writer, Detour detour) {
            super(Opcodes.ASM9, writer);
            this.detour = detour;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            MethodVisitor copy = super.visitMethod(access, name, type, signature, thrown);
            if (!name.equals(detour.caller())) {
                return copy;
            }
            return new MethodVisitor(api, copy) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String callee, String descriptor, boolean itf) {
                    if (!(owner + "." + callee).endsWith(detour.callee())) {
                        copy.visitMethodInsn(opcode, owner, callee, descriptor, itf);
                        return;
                    }
                    calls++;
                    detour.locals().forEach(local -> copy.visitVarInsn(Opcodes.ALOAD, local));
                    copy.visitMethodInsn(
                            Opcodes.INVOKESTATIC, detour.owner(), detour.hook(), detour.descriptor(), false);
                }
            };
        }
    }
}
