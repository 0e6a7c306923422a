package dev.bobbin.web.rm.server;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.service.Frontage;
import dev.bobbin.resourcemanager.service.SubmissionForm;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Hadoop side whose only group is that of "olga", "operators", and whose only gateway is "knox", which acts for all but "root". */
final class FakeHadoop implements Frontage, Identities {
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
    public void submit(SubmissionForm form, User user) {
        submitters.add(user.name());
    }

    @Override
    public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) {}
}
