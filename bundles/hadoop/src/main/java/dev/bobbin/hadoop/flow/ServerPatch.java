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
import org.objectweb.asm.Type;

/**
 * Sends five calls inside Hadoop's server to {@link RequestLimiter} and {@link BoundedServers}. The server has no setting or method to override
 * that opens its socket, or runs before a request has wholly arrived, so two of its classes are defined here, before its class loader comes to them.
 */
final class ServerPatch {
    private static final String CONNECTION = "Lorg/apache/hadoop/ipc/Server$Connection;";
    private static final String BUFFER = "Ljava/nio/ByteBuffer;";
    private static final String CHANNEL = "Ljava/nio/channels/ServerSocketChannel;";
    private static final String BINDING =
            "(Ljava/net/ServerSocket;Ljava/net/InetSocketAddress;ILorg/apache/hadoop/conf/Configuration;Ljava/lang/String;)V";
    private static final int THIS = 0;
    private static final int FIRST_ARGUMENT = 1;

    static final List<Redirect> REDIRECTS = List.of(
            new Redirect(
                    "Server$Connection",
                    "readAndProcess",
                    "checkDataLength(I)V",
                    RequestLimiter.class,
                    "admit(" + CONNECTION + "I)V",
                    List.of()),
            new Redirect(
                    "Server$Connection",
                    "unwrapPacketAndProcessRpcs",
                    "allocate(I)" + BUFFER,
                    RequestLimiter.class,
                    "allocateUnwrapped(I" + CONNECTION + ")" + BUFFER,
                    List.of(THIS)),
            new Redirect(
                    "Server$Listener",
                    "<init>",
                    "open()" + CHANNEL,
                    BoundedServers.class,
                    "openChannel()" + CHANNEL,
                    List.of()),
            new Redirect(
                    "Server$Listener",
                    "<init>",
                    "bind" + BINDING,
                    BoundedServers.class,
                    "bindUnlessHeld" + BINDING,
                    List.of()),
            new Redirect(
                    "Server$Listener",
                    "doRead(Ljava/nio/channels/SelectionKey;)",
                    "readAndProcess()I",
                    RequestLimiter.class,
                    "read(" + CONNECTION + "Ljava/nio/channels/SelectionKey;)I",
                    List.of(FIRST_ARGUMENT)));

    private static boolean applied;

    private ServerPatch() {}

    /**
     * The one call of {@code callee} in a method of Hadoop's goes to a static method of ours. Methods are a name and a descriptor.
     *
     * @param caller may stop short
     * @param locals the caller's variables that the hook gets after the callee's receiver and arguments
     */
    record Redirect(
            String className, String caller, String callee, Class<?> hookClass, String hook, List<Integer> locals) {}

    /** Call before the first server is built. It fails, naming the member, if Hadoop's code is not as expected. */
    static synchronized void apply() {
        if (applied) {
            return;
        }
        try {
            for (String name :
                    REDIRECTS.stream().map(Redirect::className).distinct().toList()) {
                byte[] code = original(name);
                for (Redirect redirect : REDIRECTS) {
                    code = redirect.className().equals(name) ? patch(code, redirect) : code;
                }
                MethodHandles.privateLookupIn(Server.class, MethodHandles.lookup())
                        .defineClass(code);
            }
            applied = true;
            MethodHandles.lookup().ensureInitialized(ServerInternals.class);
        } catch (IOException | IllegalAccessException e) {
            throw new LinkageError("Cannot patch Hadoop's server", e);
        }
    }

    static byte[] original(String name) throws IOException {
        try (InputStream code = Objects.requireNonNull(Server.class.getResourceAsStream(name + ".class"), name)) {
            return code.readAllBytes();
        }
    }

    static byte[] patch(byte[] code, Redirect redirect) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        Patcher patcher = new Patcher(writer, redirect);
        reader.accept(patcher, 0);
        if (patcher.calls != 1) {
            throw new LinkageError("Hadoop's " + redirect.className() + "." + redirect.caller() + " calls "
                    + redirect.callee() + " " + patcher.calls + " times, not once");
        }
        return writer.toByteArray();
    }

    private static final class Patcher extends ClassVisitor {
        private final Redirect redirect;
        int calls;

        Patcher(ClassWriter writer, Redirect redirect) {
            super(Opcodes.ASM9, writer);
            this.redirect = redirect;
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            MethodVisitor copy = super.visitMethod(access, name, type, signature, thrown);
            if (!(name + type).startsWith(redirect.caller())) {
                return copy;
            }
            return new MethodVisitor(api, copy) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String callee, String descriptor, boolean itf) {
                    if (!(callee + descriptor).equals(redirect.callee())) {
                        copy.visitMethodInsn(opcode, owner, callee, descriptor, itf);
                        return;
                    }
                    calls++;
                    redirect.locals().forEach(local -> copy.visitVarInsn(Opcodes.ALOAD, local));
                    String[] hook = redirect.hook().split("(?=\\()", 2);
                    copy.visitMethodInsn(
                            Opcodes.INVOKESTATIC, Type.getInternalName(redirect.hookClass()), hook[0], hook[1], false);
                }
            };
        }
    }
}
