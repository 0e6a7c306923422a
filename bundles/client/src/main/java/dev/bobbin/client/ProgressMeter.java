package dev.bobbin.client;

/** Hears how far some long work has come. Any thread may count. */
public interface ProgressMeter {
    /** Counts from zero again; {@code what} follows a count such as "3 of 8". */
    void begin(long total, String what);

    void count();
}
