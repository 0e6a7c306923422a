package dev.bobbin.host.framework;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Goes into test bundles, where it offers the scheduler that the header {@code Offers} names. */
public final class OfferingActivator implements BundleActivator, SchedulerPlugin {
    private String name = "";

    @Override
    public void start(BundleContext context) {
        name = context.getBundle().getHeaders().get("Offers");
        if (name.equals("exception")) {
            throw new IllegalStateException("no licence");
        }
        if (name.equals("late")) {
            context.getService(context.getServiceReference(Semaphore.class)).acquireUninterruptibly();
        }
        if (name.equals("threaded")) {
            startThread("of-activation", context);
            context.registerService(Runnable.class, () -> startThread("of-policy", context), null);
        }
        if (!name.equals("nothing")) {
            context.registerService(SchedulerPlugin.class, this, null);
        }
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public String name() {
        return name;
    }

    @Override
    public Set<String> aliases() {
        return Set.of("org.example.Old" + name.length());
    }

    @Override
    public Scheduler create(PluginContext context) {
        throw new UnsupportedOperationException();
    }

    /** It waits in the JDK's code alone, as a pool's does. */
    private static void startThread(String name, BundleContext context) {
        new Thread(context.getService(context.getServiceReference(Semaphore.class))::acquireUninterruptibly, name)
                .start();
    }
}
