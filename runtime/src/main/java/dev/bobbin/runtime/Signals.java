package dev.bobbin.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Lets a command end in its own time. A shutdown hook would not do: it runs beside Hadoop's, which closes the file systems
 * that a stopping node still writes logs to, and it leaves an exit status that supervisors take for a failure.
 */
final class Signals {
    private static final int ENDED_BY_CTRL_C = 130;

    private final Thread command = Thread.currentThread();
    private boolean isStopping;
    private boolean isCommandRunning;

    private Signals() {}

    /**
     * From now on the first signal to stop is noted, and interrupts the calling thread if a command is running there. A second
     * Ctrl-C ends the process at once.
     */
    static Signals interruptThisThread() {
        Signals signals = new Signals();
        handle("TERM", signals::stop);
        handle("HUP", signals::stop);
        handle("INT", signals::stopOrHalt);
        return signals;
    }

    /** The JDK keeps {@code sun.misc.Signal} for want of a successor, but naming it draws a warning that nothing silences. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.lookup().bind(action, "run", MethodType.methodType(void.class));
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM does not let a program handle SIG" + name, e);
        }
    }

    private synchronized void stop() {
        if (!isStopping && isCommandRunning) {
            command.interrupt();
        }
        isStopping = true;
    }

    private synchronized void stopOrHalt() {
        if (isStopping) {
            Runtime.getRuntime().halt(ENDED_BY_CTRL_C);
        }
        stop();
    }

    /** False if a signal came first. Until now none has interrupted, since Felix takes that for a failure of its own. */
    synchronized boolean commandMayBegin() {
        isCommandRunning = !isStopping;
        return isCommandRunning;
    }

    /** Spares the calling thread any interrupt while it cleans up. */
    synchronized void commandIsOver() {
        isCommandRunning = false;
        Thread.interrupted();
    }

    synchronized boolean isStopping() {
        return isStopping;
    }
}
