package dev.bobbin.cli.waiting;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.FitRequest;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A job as {@code spark-submit} takes it, and the containers that Spark would ask for. */
final class SparkOptions {
    private static final long LEAST_OVERHEAD_MB = 384;
    private static final long OVERHEAD_DIVISOR = 10;
    /** The default of {@code spark.yarn.am.memory}. */
    private static final long CLIENT_MASTER_MB = 512;

    @Option(names = "--num-executors", paramLabel = "N", converter = Count.class, description = "Default: 2")
    private int executors = 2;

    @Option(
            names = "--executor-memory",
            paramLabel = "SIZE",
            converter = Megabytes.class,
            description = "The heap, such as 1500m or 8g. Default: 1g")
    private long executorMemory = 1024;

    @Option(names = "--executor-cores", paramLabel = "N", converter = Count.class, description = "Default: 1")
    private int executorCores = 1;

    @Option(names = "--driver-memory", paramLabel = "SIZE", converter = Megabytes.class, description = "Default: 1g")
    private long driverMemory = 1024;

    @Option(names = "--driver-cores", paramLabel = "N", converter = Count.class, description = "Default: 1")
    private int driverCores = 1;

    @Option(
            names = "--deploy-mode",
            paramLabel = "MODE",
            converter = ModeName.class,
            description = "cluster, or client: the driver then runs outside, and a master of 512m takes its place."
                    + " Default: cluster")
    private Mode mode = Mode.CLUSTER;

    private enum Mode {
        CLUSTER,
        CLIENT
    }

    boolean driverIsMaster() {
        return mode == Mode.CLUSTER;
    }

    String master() {
        return driverIsMaster() ? container(driverMemory, driverCores) : container(CLIENT_MASTER_MB, 1);
    }

    FitRequest.Group executors() {
        return new FitRequest.Group(executors, container(executorMemory, executorCores));
    }

    private static String container(long heap, int cores) {
        return ResourceTypes.DEFAULT.format(
                Resources.of(heap + Math.max(LEAST_OVERHEAD_MB, heap / OVERHEAD_DIVISOR), cores));
    }

    /** Reads Spark's sizes, whose units are all binary. A bare number is in mebibytes. */
    static final class Megabytes implements ITypeConverter<Long> {
        private static final Pattern SIZE = Pattern.compile("(\\d{1,18})(?:(b)|([kmgtp])i?b?)?");
        private static final String PREFIXES = "bkmgtp";

        @Override
        public Long convert(String text) {
            Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
            if (!size.matches()) {
                throw new TypeConversionException(
                        "'" + text + "' is not a size; Spark takes a whole number and a unit, such as 1500m or 8g");
            }
            String prefix = Objects.requireNonNullElse(size.group(2), Objects.requireNonNullElse(size.group(3), "m"));
            BigInteger megabytes = new BigInteger(size.group(1)).shiftLeft(10 * (PREFIXES.indexOf(prefix) - 2));
            if (megabytes.signum() == 0 || megabytes.bitLength() >= Integer.SIZE) {
                throw new TypeConversionException("'" + text + "' is not from 1m to 2047t");
            }
            return megabytes.longValue();
        }
    }

    private static final class ModeName implements ITypeConverter<Mode> {
        @Override
        public Mode convert(String text) {
            return switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "cluster" -> Mode.CLUSTER;
                case "client" -> Mode.CLIENT;
                default -> throw new TypeConversionException("'" + text + "' is neither cluster nor client");
            };
        }
    }
}
