package dev.bobbin.hadoop.site;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import org.slf4j.Logger;

/** Loads an operator's jars beside the JDK and our log, with one package of this bundle that must be linked to them. */
public abstract class OperatorsClassLoader extends URLClassLoader {
    protected static final ClassLoader BUNDLE = OperatorsClassLoader.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    private final String linkedPrefix;

    /** @param linkedPackage is stored in the bundle, and defined by this loader */
    protected OperatorsClassLoader(String name, List<URL> classPath, String linkedPackage) {
        super(name, classPath.toArray(URL[]::new), getPlatformClassLoader());
        linkedPrefix = linkedPackage + ".";
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith(linkedPrefix)) {
            return defineFromBundle(name);
        }
        if (name.startsWith("org.slf4j.")) {
            // Straight from the source: the bundle imports only the packages that Hadoop uses.
            return Class.forName(name, false, Logger.class.getClassLoader());
        }
        return findOther(name);
    }

    /** Any class but the JDK's, the log's and the linked ones. */
    protected abstract Class<?> findOther(String name) throws ClassNotFoundException;

    protected final Class<?> findInJars(String name) throws ClassNotFoundException {
        return super.findClass(name);
    }

    private Class<?> defineFromBundle(String name) throws ClassNotFoundException {
        try (InputStream code = BUNDLE.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = code.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
