package dev.bobbin.web.rm.server;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Hadoop side whose only group is that of "olga", "operators", and whose only gateway is "knox", which acts for all but "root". */
final class FakeHadoop implements HadoopFormats, Identities {
    /** Who has submitted. */
    final List<String> submitters = new CopyOnWriteArrayList<>();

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
    public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) {}
}
