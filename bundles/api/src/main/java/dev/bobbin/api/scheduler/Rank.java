package dev.bobbin.api.scheduler;

/** A place in line. The lower {@code first} goes ahead, and between equals the lower {@code second}. */
public record Rank(double first, double second) implements Comparable<Rank> {
    /** If all have this rank, they are served in the order of declaration or submission. */
    public static final Rank EQUAL = new Rank(0, 0);

    /** The time at which a rank goes stale that does not depend on time. */
    public static final long NEVER_STALE = Long.MAX_VALUE;

    /** A rank whose {@code second} is zero. */
    public static Rank of(double first) {
        return new Rank(first, 0);
    }

    @Override
    public int compareTo(Rank other) {
        int order = Double.compare(first, other.first);
        return order != 0 ? order : Double.compare(second, other.second);
    }
}
