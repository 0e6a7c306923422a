package dev.bobbin.hadoop.node.auxiliary;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.site.ClassPaths;
import dev.bobbin.hadoop.site.SiteHadoop;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Directories;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running auxiliary service. Every call into it has its class loader for a context. */
final class HostedService {
    private static final Logger LOG = LoggerFactory.getLogger(HostedService.class);
    /**
     * All its state is the jobs' tokens, which a restarted node hands to it again. Given a recovery path it would load LevelDB,
     * which it has only for x86.
     */
    private static final String MAPREDUCE_SHUFFLE = "org.apache.hadoop.mapred.ShuffleHandler";

    private static final String HADOOPS_JAR = ".*/hadoop-[^/]*\\.jar";

    // Services keep their applications' secrets there.
    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private final String name;
    private final ClassLoader loader;
    private final AuxiliaryService service;
    private final Bytes metadata;

    /**
     * Loads and starts a service.
     *
     * @throws IOException with a message for the operator
     */
    HostedService(String name, Configuration configuration, Directories local, Optional<Path> recovery)
            throws IOException {
        this.name = name;
        String prefix = YarnConfiguration.NM_AUX_SERVICES + "." + name + ".";
        Settings settings = configuration.settings();
        YarnConfiguration hadoop = HadoopSettings.of(configuration);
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
        loader = new ServiceClassLoader(
                name,
                // A service runs on our Hadoop, and the site's would bring its own defaults.
                ClassPaths.expand(classPath).stream()
                        .filter(jar -> !(isSites && jar.getPath().matches(HADOOPS_JAR)))
                        .toList(),
                systemClasses.isEmpty()
                        ? List.of(ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT.split("\\s*,\\s*", -1))
                        : systemClasses,
                configuration);
        hadoop.setClassLoader(loader);
        // Hadoop's default is false, and a service may go by the setting.
        hadoop.setBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, recovery.isPresent());
        Optional<Path> state = recovery.isEmpty() || className.equals(MAPREDUCE_SHUFFLE)
                ? Optional.empty()
                : Optional.of(Files.createDirectories(recovery.get().resolve(name), OWNER_ONLY));
        try {
            Class<? extends AuxiliaryService> type = loader.loadClass(className).asSubclass(AuxiliaryService.class);
            service = inContext(() -> {
                AuxiliaryService started = ReflectionUtils.newInstance(type, hadoop);
                started.setAuxiliaryLocalPathHandler(new LocalPaths(local));
                state.ifPresent(folder ->
                        started.setRecoveryPath(new org.apache.hadoop.fs.Path("file", null, folder.toString())));
                started.init(hadoop);
                started.start();
                return started;
            });
            metadata = bytes(Objects.requireNonNullElse(inContext(service::getMetaData), ByteBuffer.allocate(0)));
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw new IOException(
                    "The auxiliary service " + name + " needs the class " + e.getMessage() + ", which is not in "
                            + classPath + "; put its jars there, or set " + prefix + "classpath",
                    e);
        } catch (RuntimeException | LinkageError e) {
            throw new IOException(
                    "The auxiliary service " + name + " did not start: " + Causes.summary(e)
                            + "; check its settings, such as its port",
                    e);
        }
    }

    private static Bytes bytes(ByteBuffer buffer) {
        return new Bytes(ByteString.copyFrom(buffer.duplicate()).toByteArray());
    }

    String name() {
        return name;
    }

    Bytes metadata() {
        return metadata;
    }

    /** One service's failure must not cost a container, or another service its call. */
    void invoke(String event, Consumer<AuxiliaryService> call) {
        try {
            inContext(() -> {
                call.accept(service);
                return true;
            });
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("The auxiliary service {} failed on {}", name, event, e);
        }
    }

    private <T> T inContext(Supplier<T> work) {
        return HadoopContext.call(() -> {
            // The context puts back the caller's loader, whatever is set within.
            Thread.currentThread().setContextClassLoader(loader);
            return work.get();
        });
    }
}
