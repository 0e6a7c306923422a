package dev.bobbin.cluster.application;

/** Counts events by the second. Times are milliseconds, and never go back. */
final class RateCounter {
    private long second;
    private int inThatSecond;
    private int inTheOneBefore;

    void count(long now) {
        reach(now / 1000);
        inThatSecond++;
    }

    int inLastWholeSecond(long now) {
        reach(now / 1000);
        return inTheOneBefore;
    }

    private void reach(long present) {
        if (present > second) {
            inTheOneBefore = present == second + 1 ? inThatSecond : 0;
            inThatSecond = 0;
            second = present;
        }
    }
}
