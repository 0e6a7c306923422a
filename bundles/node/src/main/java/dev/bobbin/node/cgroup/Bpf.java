package dev.bobbin.node.cgroup;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** The bpf system call, which neither Java nor the C library wraps. */
final class Bpf {
    /** Both are little-endian, which {@link DeviceFilter} relies on. */
    private static final Map<String, Long> CALL_NUMBERS = Map.of("amd64", 321L, "aarch64", 280L);

    private static final long PROG_LOAD = 5;
    private static final long PROG_ATTACH = 8;
    private static final int PROG_TYPE_CGROUP_DEVICE = 15;
    private static final int ATTACH_TYPE_CGROUP_DEVICE = 6;
    /** A device opens only if every program on the group and above it agrees. */
    private static final int ALLOW_MULTI = 2;

    private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
    private static final int NOT_PERMITTED = 1;
    private static final int RLIMIT_MEMLOCK = 8;
    private static final long UNLIMITED = -1;

    private static final String LOAD = "load a BPF device filter";

    private Bpf() {}

    /** The program stays in force until the group is removed, whatever becomes of this process. */
    static void attachDeviceFilter(Path group, byte[] program) throws IOException {
        try {
            int loaded = load(program);
            try {
                attach(group, loaded);
            } finally {
                call("close", loaded);
            }
        } catch (LinkageError e) {
            throw new IOException(
                    "JNA cannot load its native library (" + e.getMessage()
                            + "); name a folder that allows execution with -Djna.tmpdir in BOBBIN_OPTS",
                    e);
        }
    }

    private static int load(byte[] program) throws IOException {
        try (Memory code = new Memory(program.length);
                Memory licence = new Memory(1);
                Memory request = new Memory(24)) {
            code.write(0, program, 0, program.length);
            // It calls no function of the kernel's, so it need not declare one.
            licence.clear();
            request.setInt(0, PROG_TYPE_CGROUP_DEVICE);
            request.setInt(4, program.length / DeviceFilter.INSTRUCTION_BYTES);
            request.setPointer(8, code);
            request.setPointer(16, licence);
            int loaded = bpf(PROG_LOAD, request);
            return loaded < 0 && Native.getLastError() == NOT_PERMITTED
                    ? loadWithMoreLockedMemory(request)
                    : checked(LOAD, loaded);
        }
    }

    /**
     * Before Linux 5.11, all of a user's programs together count against its limit of locked memory, which is often 64 KiB. The
     * limit is put back, since containers would inherit it.
     */
    private static synchronized int loadWithMoreLockedMemory(Memory request) throws IOException {
        long[] softAndHard = new long[2];
        checked("read the limit of locked memory", call("getrlimit", RLIMIT_MEMLOCK, softAndHard));
        if (call("setrlimit", RLIMIT_MEMLOCK, new long[] {UNLIMITED, UNLIMITED}) < 0) {
            call("setrlimit", RLIMIT_MEMLOCK, new long[] {softAndHard[1], softAndHard[1]});
        }
        try {
            return checked(LOAD + ", which before Linux 5.11 also takes locked memory", bpf(PROG_LOAD, request));
        } finally {
            call("setrlimit", RLIMIT_MEMLOCK, softAndHard);
        }
    }

    private static void attach(Path group, int program) throws IOException {
        int directory = checked("open " + group, call("open", group.toString(), READ_ONLY_CLOSE_ON_EXEC));
        try (Memory request = new Memory(16)) {
            request.write(0, new int[] {directory, program, ATTACH_TYPE_CGROUP_DEVICE, ALLOW_MULTI}, 0, 4);
            checked("attach a BPF device filter to " + group, bpf(PROG_ATTACH, request));
        } finally {
            call("close", directory);
        }
    }

    private static int bpf(long command, Memory request) throws IOException {
        String architecture = System.getProperty("os.arch");
        Long number = CALL_NUMBERS.get(architecture);
        if (number == null) {
            throw new IOException("the BPF device filter is for x86-64 and arm64, and this is " + architecture);
        }
        return call("syscall", number, command, request, request.size());
    }

    private static int call(String function, Object... arguments) {
        return NativeLibrary.getInstance("c").getFunction(function).invokeInt(arguments);
    }

    private static int checked(String event, int result) throws IOException {
        if (result < 0) {
            Object[] error = {Native.getLastError()};
            throw new IOException("cannot " + event + " ("
                    + NativeLibrary.getInstance("c").getFunction("strerror").invokeString(error, false) + ")");
        }
        return result;
    }
}
