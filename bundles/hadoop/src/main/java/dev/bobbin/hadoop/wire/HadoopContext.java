package dev.bobbin.hadoop.wire;

/**
 * Hadoop finds its defaults, RPC engines and services through the thread's context class loader, so every entry into it
 * from a foreign thread goes through here. Threads that Hadoop starts inherit the loader.
 */
public final class HadoopContext {
    private static final ClassLoader LOADER = HadoopContext.class.getClassLoader();

    private HadoopContext() {}

    /** Work with a result. */
    @FunctionalInterface
    public interface Call<T, E extends Exception> {
        T call() throws E;
    }

    /** Work without a result. */
    @FunctionalInterface
    public interface Task<E extends Exception> {
        void run() throws E;
    }

    public static <T, E extends Exception> T call(Call<T, E> work) throws E {
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(LOADER);
        try {
            return work.call();
        } finally {
            thread.setContextClassLoader(outer);
        }
    }

    public static <E extends Exception> void run(Task<E> work) throws E {
        call(() -> {
            work.run();
            return true;
        });
    }
}
