package dev.bobbin.node.process;

import java.util.List;
import java.util.Set;

/** Something that the kernel keeps a command's processes in, however they fork. Thread-safe. */
public interface CgroupMembership {
    CgroupMembership NONE = new CgroupMembership() {
        @Override
        public List<String> enter(List<String> command) {
            return command;
        }

        @Override
        public Set<Long> processes() {
            return Set.of();
        }

        @Override
        public void kill() {}
    };

    /** A command that moves itself inside and then becomes the given one, or else fails without running it. */
    List<String> enter(List<String> command);

    Set<Long> processes();

    /** Sends KILL to every process inside. */
    void kill();
}
