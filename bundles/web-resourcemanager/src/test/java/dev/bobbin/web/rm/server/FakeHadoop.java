package dev.bobbin.web.rm.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Hadoop side whose only group is that of "olga", "operators", and whose only gateway is "knox", which acts for all but "root". */
final class FakeHadoop implements HadoopFormats, Identities {
    /** Who has submitted. */
    final List<String> submitters = new CopyOnWriteArrayList<>();

    /** The aggregated ones, by CONTAINER/FILE. */
    final Map<String, String> logsOfAnn = new ConcurrentSkipListMap<>();

    Optional<TokenIssuer> issuer = Optional.empty();

    /** Runs on the server's thread, whenever the aggregated logs are opened. */
    volatile Runnable onReading = () -> {};

    private final boolean negotiates;

    FakeHadoop() {
        this(false);
    }

    /** Where it negotiates, a ticket is its user's name. */
    FakeHadoop(boolean negotiates) {
        this.negotiates = negotiates;
    }

    @Override
    public User user(String name) {
        return new User(name, name.equals("olga") ? List.of("operators") : List.of());
    }

    @Override
    public boolean negotiates() {
        return negotiates;
    }

    @Override
    public Negotiated negotiate(String token) {
        return new Negotiated(token, "");
    }

    @Override
    public String impersonate(String gateway, String user, InetAddress address) throws IOException {
        if (!gateway.equals("knox") || user.equals("root") || !address.isLoopbackAddress()) {
            throw new IOException(gateway + " may not impersonate " + user);
        }
        return user;
    }

    @Override
    public String daemonUser() {
        return "yarn";
    }

    @Override
    public Submission read(SubmissionForm form, User owner) {
        submitters.add(owner.name());
        return new Submission(
                new ApplicationId(2, submitters.size()),
                Ownership.of(owner),
                form.name(),
                form.type(),
                form.queue(),
                form.priority(),
                Set.of(),
                List.of(),
                form.label(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                Payload.EMPTY);
    }

    @Override
    public Optional<TokenIssuer> issuer() {
        return issuer;
    }

    @Override
    public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) throws IOException {
        onReading.run();
        for (Map.Entry<String, String> log : logsOfAnn.entrySet()) {
            byte[] bytes = log.getValue().getBytes(UTF_8);
            ContainerId container = ContainerId.parse(log.getKey().replaceFirst("/.*", ""));
            if (owner.equals("ann")
                    && container.application().equals(application)
                    && reader.visit(
                            container,
                            log.getKey().replaceFirst(".*/", ""),
                            bytes.length,
                            new ByteArrayInputStream(bytes))) {
                return;
            }
        }
    }
}
