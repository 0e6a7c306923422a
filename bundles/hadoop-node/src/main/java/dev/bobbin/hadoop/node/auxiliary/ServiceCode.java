package dev.bobbin.hadoop.node.auxiliary;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.site.ClassPaths;
import dev.bobbin.hadoop.site.SiteHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;

/** An auxiliary service's class, loaded and not yet initialised. */
record ServiceCode(ServiceClassLoader loader, Class<? extends AuxiliaryService> type, String classPath) {
    private static final String HADOOPS_JAR = ".*/hadoop-[^/]*\\.jar";

    /** Throws an {@link IOException} with a message for the operator. */
    static ServiceCode load(String name, Configuration configuration, YarnConfiguration hadoop) throws IOException {
        String prefix = YarnConfiguration.NM_AUX_SERVICES + "." + name + ".";
        Settings settings = configuration.settings();
        String className = hadoop.getTrimmed(prefix + "class", "");
        if (className.isEmpty()) {
            throw new IOException("The auxiliary service " + name + " has no class; set " + prefix + "class");
        }
        Path own = Path.of(System.getProperty("bobbin.home", ""), "lib", "aux-services", name);
        String siteClassPath = SiteHadoop.classPath(settings);
        boolean isSites =
                settings.text(prefix + "classpath").isEmpty() && !Files.isDirectory(own) && !siteClassPath.isEmpty();
        String classPath =
                isSites ? siteClassPath : settings.text(prefix + "classpath").orElse(own + "/*");
        List<String> systemClasses = settings.list(prefix + "system-classes");
        ServiceClassLoader loader = new ServiceClassLoader(
                name,
                // A service runs on our Hadoop, and the site's would bring its own defaults.
                ClassPaths.expand(classPath).stream()
                        .filter(jar -> !(isSites && jar.getPath().matches(HADOOPS_JAR)))
                        .toList(),
                systemClasses.isEmpty()
                        ? List.of(ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT.split("\\s*,\\s*", -1))
                        : systemClasses,
                configuration);
        try {
            return new ServiceCode(loader, loader.loadClass(className).asSubclass(AuxiliaryService.class), classPath);
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw missing(name, classPath, e);
        } catch (ClassCastException e) {
            throw new IOException(
                    className + " cannot be the auxiliary service " + name + ": it does not extend AuxiliaryService",
                    e);
        } catch (LinkageError e) {
            throw new IOException(className + " cannot be the auxiliary service " + name + ": " + e, e);
        }
    }

    static IOException missing(String name, String classPath, Throwable cause) {
        // Felix adds the bundle that was asked last.
        String type = String.valueOf(cause.getMessage()).replaceFirst(" not found by .*", "");
        return new IOException(
                "The auxiliary service " + name + " needs the class " + type + ", which is not in "
                        + classPath + "; put its jars there, or set " + YarnConfiguration.NM_AUX_SERVICES + "." + name
                        + ".classpath",
                cause);
    }
}
