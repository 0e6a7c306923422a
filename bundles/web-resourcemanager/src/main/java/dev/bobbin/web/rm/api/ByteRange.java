package dev.bobbin.web.rm.api;

/** Some bytes of a log. A negative start counts from the end. */
record ByteRange(long start, long most) {
    static final ByteRange ALL = new ByteRange(0, Long.MAX_VALUE);

    long from(long size) {
        return start < 0 ? Math.max(0, size + start) : Math.min(start, size);
    }

    long to(long size) {
        return from(size) + Math.min(most, size - from(size));
    }
}
