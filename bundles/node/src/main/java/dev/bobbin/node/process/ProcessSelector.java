package dev.bobbin.node.process;

/**
 * The three ways to tell that a process is a container's: it carries the mark, it is in the session, or it descends from
 * the wrapper or from any such process.
 *
 * <p>A daemon leaves both its session and its parent, and may clear its environment. It does keep its resource limits. So
 * the mark is a random number set as the limit on file locks, which Linux has not enforced since 2.4. Anyone can read and
 * copy it. That is harmless in ending a container, since the copier only ends with it. For a charge, see {@link Execution#marked}.
 *
 * @param wrapper the pid of the container's wrapper, which is not itself a member; or {@link #UNKNOWN}
 * @param session the pid of the container's first process; or {@link #UNKNOWN}
 */
record ProcessSelector(long mark, long wrapper, long session) {
    static final long UNKNOWN = -1;

    /** For processes that are known by their mark alone. */
    static ProcessSelector of(long mark) {
        return new ProcessSelector(mark, UNKNOWN, UNKNOWN);
    }
}
