package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.resourcemanager.MemoryStore;
import dev.bobbin.resourcemanager.client.Requester.Channel;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** The services over a cluster without nodes, and a store in memory. "yarn" runs the daemon, and "olga" is among the "operators". */
abstract class ClientFixture {
    static final Requester ANN = rpc("ann");

    @TempDir
    Path conf;

    final MemoryStore stored = new MemoryStore();
    final List<String> groupLookups = new CopyOnWriteArrayList<>();
    Consumer<Submission> tokenCheck = submission -> {};
    UnaryOperator<Submission> admission = UnaryOperator.identity();
    ClientServices services;
    ApplicationStore store;

    private final Components parts = new Components();

    private final Identities identities = new Identities() {
        @Override
        public User user(String name) {
            groupLookups.add(name);
            return new User(name, name.equals("olga") ? List.of("operators") : List.of());
        }

        @Override
        public String daemonUser() {
            return "yarn";
        }
    };

    /** A second call is a restart, from what has been stored. */
    void start(Map<String, String> site) throws IOException {
        parts.close();
        Map<String, String> all = new HashMap<>(site);
        all.put("bobbin.state-dir", conf.toString());
        SiteFiles.write(conf.resolve("yarn-site.xml"), all);
        Configuration configuration = Configuration.load(conf);
        KernelClock clock = KernelClock.system();
        ClusterSettings settings = ClusterSettings.from(configuration.settings(), configuration.resourceTypes());
        ClusterLoop loop = parts.add(ClusterLoop.start(new Cluster(settings, clock)));
        store = parts.add(new ApplicationStore(stored, loop));
        services = ClientServices.create(
                configuration,
                loop,
                store,
                identities,
                submission -> admission.apply(submission),
                submission -> tokenCheck.accept(submission),
                parts);
        store.load().run();
    }

    @AfterEach
    void stop() {
        parts.close();
    }

    static Requester rpc(String name) {
        return by(name, Channel.RPC);
    }

    static Requester by(String name, Channel channel) {
        return new Requester(name, channel, "10.0.0.1", name);
    }

    /** One that "vic" may view and "max" may modify, with a master of 1 GB. */
    static Submission submission(ApplicationId id, User owner, String name, String queue, Set<String> tags) {
        return new Submission(
                id,
                new Ownership(owner, AccessList.parse("vic"), AccessList.parse("max")),
                name,
                "YARN",
                queue,
                OptionalInt.empty(),
                tags,
                List.of(AskRow.anywhere(0, Resources.of(1024, 1), 1)),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                Payload.EMPTY);
    }

    ApplicationId newId() {
        return services.control().create().id();
    }

    ApplicationId submit(Requester requester, String name) {
        return submit(requester, newId(), name);
    }

    ApplicationId submit(Requester requester, ApplicationId id, String name) {
        services.control().submit(requester, id, owner -> submission(id, owner, name, "", Set.of()));
        return id;
    }

    ApplicationReport report(ApplicationId id) {
        return services.applications().application(rpc("yarn"), id).application();
    }

    /** Each line as "user operation target outcome". */
    List<String> audit() throws IOException {
        return Files.readAllLines(conf.resolve("audit.log")).stream()
                .map(line -> Pattern.compile("\"(?:user|operation|target|outcome)\":\"([^\"]*)\"")
                        .matcher(line)
                        .results()
                        .map(field -> field.group(1))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    static void assertRefused(Fault fault, String words, ThrowingCallable request) {
        assertThatThrownBy(request)
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        KernelException.class,
                        refusal -> assertThat(refusal.fault()).isEqualTo(fault));
    }
}
