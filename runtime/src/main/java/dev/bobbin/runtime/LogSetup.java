package dev.bobbin.runtime;

import ch.qos.logback.classic.ClassicConstants;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.DefaultJoranConfigurator;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.ContextAware;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.spi.LifeCycle;
import ch.qos.logback.core.status.NopStatusListener;
import ch.qos.logback.core.util.FileSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/**
 * Sets the log up by the {@code bobbin.log.*} properties, unless {@code -Dlogback.configurationFile} names a file. The same in
 * Logback's XML would be a tenth of a daemon's start.
 */
public final class LogSetup extends ContextAwareBase implements Configurator {
    private static final String PATTERN = "%d{yyyy-MM-dd HH:mm:ss.SSS} %-5level %logger{0}: %msg%n";
    private static final String FULL_SIZE = "64MB";
    private static final int OLD_FILES = 4;

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        String own = System.getProperty(ClassicConstants.CONFIG_FILE_PROPERTY);
        if (own != null) {
            Configurator reader = new DefaultJoranConfigurator();
            reader.setContext(loggers);
            if (reader.configure(loggers) == ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY) {
                return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
            }
            System.err.println("warning: Found no " + own + " (-D" + ClassicConstants.CONFIG_FILE_PROPERTY
                    + "), so the log is as usual.");
        }
        // Logback would report on standard output, which belongs to the command.
        loggers.getStatusManager().add(new NopStatusListener());

        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setPattern(PATTERN);
        String file = System.getProperty("bobbin.log.file");
        OutputStreamAppender<ILoggingEvent> appender = file == null ? standardError() : rolling(file);
        appender.setEncoder(started(encoder));

        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(started(appender));
        root.setLevel(Level.WARN);
        Level level = Level.toLevel(System.getProperty("bobbin.log.level"), Level.WARN);
        loggers.getLogger("dev.bobbin").setLevel(level);
        // Bobbin writes this line itself, under the name by which sites' tools know it.
        loggers.getLogger("org.apache.hadoop.yarn.server.resourcemanager.RMAppManager$ApplicationSummary")
                .setLevel(level);
        // Bobbin ships without Hadoop's native library on purpose.
        loggers.getLogger("org.apache.hadoop.util.NativeCodeLoader").setLevel(Level.ERROR);
        loggers.getLogger("org.apache.hadoop.crypto.OpensslCipher").setLevel(Level.ERROR);
        // Each time that an object store is opened, it misses a file that few sites have.
        loggers.getLogger("org.apache.hadoop.metrics2.impl.MetricsConfig").setLevel(Level.ERROR);
        // It prints a stack trace for each caller who has no account on this machine.
        loggers.getLogger("org.apache.hadoop.security.ShellBasedUnixGroupsMapping")
                .setLevel(Level.ERROR);
        // At each upload it objects to a folder of aggregated logs that is not writable by all.
        loggers.getLogger("org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileController")
                .setLevel(Level.ERROR);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Gives each new file the mode of the first, which may be private. */
    private static final class KeepingMode extends RollingFileAppender<ILoggingEvent> {
        private Optional<Set<PosixFilePermission>> mode = Optional.empty();

        @Override
        public void openFile(String name) throws IOException {
            Path file = Path.of(name);
            if (mode.isPresent() && !Files.exists(file)) {
                Files.createFile(file, PosixFilePermissions.asFileAttribute(mode.get()));
            }
            super.openFile(name);
            mode = Optional.of(Files.getPosixFilePermissions(file));
        }
    }

    /** Logback's own policies take the old files' names from a pattern, which cannot quote a {@code %} or a backslash in a path. */
    private static final class Renumbering extends RollingPolicyBase {
        @Override
        public String getActiveFileName() {
            return getParentsRawFileProperty();
        }

        @Override
        public void rollover() {
            String file = getActiveFileName();
            try {
                for (int age = OLD_FILES; age > 0; age--) {
                    Path younger = Path.of(age == 1 ? file : file + "." + (age - 1));
                    if (Files.exists(younger)) {
                        Files.move(younger, Path.of(file + "." + age), StandardCopyOption.REPLACE_EXISTING);
                    }
                }
            } catch (IOException e) {
                throw new RolloverFailure("Cannot roll " + file, e);
            }
        }
    }

    private static ConsoleAppender<ILoggingEvent> standardError() {
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setTarget("System.err");
        return appender;
    }

    private RollingFileAppender<ILoggingEvent> rolling(String file) {
        RollingFileAppender<ILoggingEvent> appender = new KeepingMode();
        appender.setFile(file);
        RollingPolicyBase policy = new Renumbering();
        policy.setParent(appender);
        appender.setRollingPolicy(started(policy));
        SizeBasedTriggeringPolicy<ILoggingEvent> trigger = new SizeBasedTriggeringPolicy<>();
        trigger.setMaxFileSize(FileSize.valueOf(FULL_SIZE));
        appender.setTriggeringPolicy(started(trigger));
        return appender;
    }

    private <T extends ContextAware & LifeCycle> T started(T part) {
        part.setContext(getContext());
        part.start();
        return part;
    }
}
