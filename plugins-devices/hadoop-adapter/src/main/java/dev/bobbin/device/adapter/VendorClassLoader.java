package dev.bobbin.device.adapter;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipFile;
import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.DevicePlugin;

/**
 * Loads one version of one vendor's plugin. Besides its own class path it sees the JDK, our types of Hadoop's interface,
 * and the NodeManager's SLF4J, so that what it logs is kept.
 */
final class VendorClassLoader extends URLClassLoader {
    private static final Cleaner CLEANER = Cleaner.create();

    private VendorClassLoader(String name, List<URL> urls) {
        super(name, urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    /** The jar with the class is read from a copy, so that the operator may overwrite it while it is in use. */
    static VendorClassLoader of(String className, List<ClassPath.Element> classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (ClassPath.Element element : classPath) {
            urls.add(element.file().toUri().toURL());
        }
        Optional<Path> jar = homeOf(className, classPath).filter(Files::isRegularFile);
        if (jar.isEmpty()) {
            return new VendorClassLoader(className, urls);
        }
        // A daemon has a folder of its own, which no cleaner of temporary files visits.
        Path folder = Path.of(System.getProperty("bobbin.tmpdir", System.getProperty("java.io.tmpdir")));
        File copy =
                Files.createTempFile(folder, "bobbin-device-plugin-", ".jar").toFile();
        copy.deleteOnExit();
        urls.add(0, copy.toURI().toURL());
        VendorClassLoader loader = new VendorClassLoader(className, urls);
        CLEANER.register(loader, copy::delete);
        try (OutputStream bytes = Files.newOutputStream(copy.toPath())) {
            Files.copy(jar.get(), bytes);
        }
        return loader;
    }

    /** The first jar or folder that has the class. */
    static Optional<Path> homeOf(String className, List<ClassPath.Element> classPath) {
        String entry = className.replace('.', '/') + ".class";
        return classPath.stream()
                .map(ClassPath.Element::file)
                .filter(file -> has(file, entry))
                .findFirst();
    }

    private static boolean has(Path file, String entry) {
        if (Files.isDirectory(file)) {
            return Files.exists(file.resolve(entry));
        }
        try (ZipFile jar = new ZipFile(file.toFile())) {
            return jar.getEntry(entry) != null;
        } catch (IOException e) {
            return false; // A class loader passes over such a file too.
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(DevicePlugin.class.getPackageName() + ".")) {
            return DevicePlugin.class.getClassLoader().loadClass(name);
        }
        if (name.startsWith("org.slf4j.")) {
            return ClassLoader.getSystemClassLoader().loadClass(name);
        }
        return super.loadClass(name, resolve);
    }
}
