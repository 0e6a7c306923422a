package dev.bobbin.hadoop.site;

import dev.bobbin.hadoop.site.bridge.HadoopLibrary;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sees the site's jars and none of our Hadoop, so that a connector meets the version that it was built for. */
final class SiteClassLoader extends OperatorsClassLoader {
    private static final String INSIDE = SiteClassLoader.class.getPackageName() + ".inside";
    private static final String BRIDGE = HadoopLibrary.class.getPackageName() + ".";
    private static final String LOG_SETTINGS = "log4j.properties";

    static {
        registerAsParallelCapable();
    }

    SiteClassLoader(List<URL> classPath) {
        super("site-hadoop", classPath, INSIDE);
    }

    HadoopLibrary newLibrary() throws IOException {
        try {
            return loadClass(INSIDE + ".LinkedLibrary")
                    .asSubclass(HadoopLibrary.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new IOException("The site's Hadoop cannot be loaded: " + e, e);
        }
    }

    @Override
    protected Class<?> findOther(String name) throws ClassNotFoundException {
        return name.startsWith(BRIDGE) ? BUNDLE.loadClass(name) : findInJars(name);
    }

    @Override
    public @Nullable URL findResource(String name) {
        return name.equals(LOG_SETTINGS) ? SiteClassLoader.class.getResource(LOG_SETTINGS) : super.findResource(name);
    }
}
