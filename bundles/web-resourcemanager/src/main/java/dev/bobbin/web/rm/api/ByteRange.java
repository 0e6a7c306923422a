package dev.bobbin.web.rm.api;

/** Some bytes of a log. A negative start counts from the end. */
record ByteRange(long start, long most) {
    static final ByteRange ALL = new ByteRange(0, Long.MAX_VALUE);

    /** Up to a position in a log of some size. That counts from the end too if it is negative. */
    static ByteRange between(long start, long end, long size) {
        long from = position(start, size);
        return new ByteRange(from, Math.max(0, position(end, size) - from));
    }

    private static long position(long offset, long size) {
        return offset < 0 ? Math.max(0, size + offset) : Math.min(offset, size);
    }

    long from(long size) {
        return position(start, size);
    }

    long to(long size) {
        return from(size) + Math.min(most, size - from(size));
    }
}
