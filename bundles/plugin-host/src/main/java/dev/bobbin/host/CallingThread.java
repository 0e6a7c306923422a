package dev.bobbin.host;

import org.osgi.framework.BundleReference;

/**
 * A thread for one call into a plugin. While the plugin's code runs, its context has the plugin's class loader. The threads that the
 * plugin makes inherit that, which tells whose they are.
 */
final class CallingThread extends Thread {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private volatile boolean hasOwnLoader;

    CallingThread(Runnable call) {
        super(call);
    }

    @Override
    public ClassLoader getContextClassLoader() {
        if (hasOwnLoader || currentThread() != this) {
            return super.getContextClassLoader();
        }
        return STACK.walk(frames -> frames.map(
                                frame -> frame.getDeclaringClass().getClassLoader())
                        .filter(loader -> loader instanceof BundleReference owner
                                && owner.getBundle().getLocation().startsWith(PluginHost.INSTALLED))
                        .findFirst())
                .orElseGet(super::getContextClassLoader);
    }

    @Override
    public void setContextClassLoader(ClassLoader loader) {
        hasOwnLoader = true;
        super.setContextClassLoader(loader);
    }
}
