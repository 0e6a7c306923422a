package dev.bobbin.hadoop.node.auxiliary;

import dev.bobbin.config.Configuration;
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
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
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
        YarnConfiguration hadoop = HadoopSettings.of(configuration);
        ServiceCode code = ServiceCode.load(name, configuration, hadoop);
        loader = code.loader();
        hadoop.setClassLoader(loader);
        // Hadoop's default is false, and a service may go by the setting.
        hadoop.setBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, recovery.isPresent());
        Optional<Path> state = recovery.isEmpty() || code.type().getName().equals(MAPREDUCE_SHUFFLE)
                ? Optional.empty()
                : Optional.of(Files.createDirectories(recovery.get().resolve(name), OWNER_ONLY));
        try {
            service = inContext(() -> {
                AuxiliaryService started = ReflectionUtils.newInstance(code.type(), hadoop);
                started.setAuxiliaryLocalPathHandler(new LocalPaths(local));
                state.ifPresent(folder ->
                        started.setRecoveryPath(new org.apache.hadoop.fs.Path("file", null, folder.toString())));
                started.init(hadoop);
                started.start();
                return started;
            });
            metadata = bytes(Objects.requireNonNullElse(inContext(service::getMetaData), ByteBuffer.allocate(0)));
        } catch (NoClassDefFoundError e) {
            throw ServiceCode.missing(name, code.classPath(), e);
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
