package dev.bobbin.itests.jobs;

import java.io.File;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.ApplicationTerminationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryService;
import org.apache.spark.network.TransportContext;
import org.apache.spark.network.server.TransportServer;
import org.apache.spark.network.shuffle.ExternalBlockHandler;
import org.apache.spark.network.util.MapConfigProvider;
import org.apache.spark.network.util.TransportConf;

/**
 * Spark's own block server as an auxiliary service, since Maven Central lacks the jar of Spark's {@code YarnShuffleService}. Like
 * that, it remembers the executors that have registered only if it is given a recovery path.
 */
public final class SparkShuffle extends AuxiliaryService {
    public static final String PORT = "spark.shuffle.service.port";

    private ExternalBlockHandler blocks;
    private TransportServer server;

    public SparkShuffle() {
        super("spark_shuffle");
    }

    @Override
    protected void serviceStart() throws Exception {
        TransportConf transport =
                new TransportConf("shuffle", new MapConfigProvider(Map.of("spark.shuffle.io.serverThreads", "2")));
        File executors = getRecoveryPath() == null
                ? null
                : new File(getRecoveryPath().toUri().getPath(), "executors");
        blocks = new ExternalBlockHandler(transport, executors);
        server = new TransportContext(transport, blocks, true)
                .createServer("127.0.0.1", getConfig().getInt(PORT, 0), List.of());
    }

    @Override
    public void initializeApplication(ApplicationInitializationContext context) {}

    @Override
    public void stopApplication(ApplicationTerminationContext context) {
        blocks.applicationRemoved(context.getApplicationId().toString(), false);
    }

    @Override
    public ByteBuffer getMetaData() {
        return ByteBuffer.allocate(0);
    }

    @Override
    protected void serviceStop() {
        server.close();
        blocks.close();
    }
}
