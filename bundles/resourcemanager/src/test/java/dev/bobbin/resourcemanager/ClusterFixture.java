package dev.bobbin.resourcemanager;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** A cluster on its own thread, with a store that keeps nothing and a configuration that a test can rewrite. */
public final class ClusterFixture implements AutoCloseable {
    public final Configuration configuration;
    public final ClusterSettings settings;
    public final ClusterLoop loop;
    public final ApplicationStore store;

    public ClusterFixture(Path conf, Map<String, String> site) throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), site);
        configuration = Configuration.load(conf);
        settings = ClusterSettings.from(configuration.settings(), configuration.resourceTypes());
        loop = ClusterLoop.start(new Cluster(settings, KernelClock.system()));
        store = new ApplicationStore(Store.NONE, loop);
    }

    /** Ada's, with a master of 1 GB and one attempt. */
    public Submission newSubmission() {
        return new Submission(
                loop.call(cluster -> cluster.clients().newApplication()),
                Ownership.of(User.named("ada")),
                "",
                "",
                "",
                OptionalInt.empty(),
                Set.of(),
                List.of(AskRow.anywhere(0, Resources.of(1024, 1), 1)),
                Optional.empty(),
                new Submission.Retries(1, Optional.empty(), false),
                Optional.empty(),
                Payload.EMPTY);
    }

    @Override
    public void close() {
        store.close();
        loop.close();
    }
}
