package dev.bobbin.ranker.stranding;

/** A fixed number of results, each under a 64-bit digest of its arguments. A new one displaces whatever had its place. */
final class Memo {
    private static final int PLACE_BITS = 16;

    /** Each digest is followed by its result. */
    private final long[] table = new long[2 << PLACE_BITS];

    private long functions;

    /** What the digests of one more function start from. */
    long newSeed() {
        return digest(++functions, 0);
    }

    /** Adds an argument to a digest. */
    static long digest(long before, long argument) {
        long mixed = (before + argument) * 0x9e3779b97f4a7c15L;
        return mixed ^ (mixed >>> 32);
    }

    /** NaN if there is none. */
    double get(long digest) {
        int place = placeOf(digest);
        return table[place] == digest ? Double.longBitsToDouble(table[place + 1]) : Double.NaN;
    }

    void put(long digest, double result) {
        int place = placeOf(digest);
        table[place] = digest;
        table[place + 1] = Double.doubleToRawLongBits(result);
    }

    private static int placeOf(long digest) {
        return 2 * (int) (digest >>> (Long.SIZE - PLACE_BITS));
    }
}
