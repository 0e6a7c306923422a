package dev.bobbin.web.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.web.http.Reply;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The route {@code /stacks}, in the layout of Hadoop's. */
final class ThreadDump {
    private ThreadDump() {}

    static Reply reply() {
        ThreadInfo[] threads = ManagementFactory.getThreadMXBean().dumpAllThreads(false, false);
        String text = Stream.of(threads)
                .map(ThreadDump::describe)
                .collect(Collectors.joining("", "Process Thread Dump: \n" + threads.length + " active threads\n", ""));
        return new Reply.Text(out -> out.write(text.getBytes(UTF_8)));
    }

    private static String describe(ThreadInfo thread) {
        List<String> lines = new ArrayList<>(List.of(
                "Thread " + thread.getThreadId() + " (" + thread.getThreadName() + "):",
                "  State: " + thread.getThreadState(),
                "  Blocked count: " + thread.getBlockedCount(),
                "  Waited count: " + thread.getWaitedCount()));
        if (thread.getLockName() != null) {
            boolean isBlocked = thread.getThreadState() == Thread.State.BLOCKED;
            lines.add((isBlocked ? "  Blocked on " : "  Waiting on ") + thread.getLockName());
        }
        if (thread.getLockOwnerName() != null) {
            lines.add("  Blocked by " + thread.getLockOwnerId() + " (" + thread.getLockOwnerName() + ")");
        }
        lines.add("  Stack:");
        Stream.of(thread.getStackTrace()).forEach(frame -> lines.add("    " + frame));
        return String.join("\n", lines) + "\n";
    }
}
