package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ClientProtocol;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.service.SubmissionForm;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Permissions;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** Submits and changes applications. Each change is durable before it is answered. */
record ControlRoutes(
        ActiveManager manager, Permissions permissions, HadoopApplicationRoutes applications, AuditLog audit) {
    private static final String SUBMISSIONS = "yarn.webapp.enable-rest-app-submissions";

    List<Route> routes(Settings settings) {
        boolean takesSubmissions = settings.flag(SUBMISSIONS, true);
        Route.Action refusal = call -> {
            throw HttpError.forbidden("App submission via REST is disabled. See " + SUBMISSIONS + ".");
        };
        return List.of(
                Route.forUsers("POST", "/apps/new-application", takesSubmissions ? call -> offer() : refusal),
                Route.forUsers("POST", "/apps", takesSubmissions ? this::submit : refusal),
                Route.forUsers("PUT", "/apps/{id}/state", this::kill),
                Route.forUsers("PUT", "/apps/{id}/queue", this::move),
                Route.forUsers("PUT", "/apps/{id}/priority", this::prioritise),
                Route.forUsers("PUT", "/apps/{id}/timeout", this::limitLife));
    }

    private Reply offer() {
        ClusterReport cluster = manager.kernel().call(kernel -> kernel.reports().cluster());
        ObjectNode offer = Json.object()
                .put(
                        "application-id",
                        manager.kernel()
                                .call(kernel -> kernel.clients().newApplication())
                                .toString());
        return Reply.Document.bare(
                "NewApplication",
                offer.set(
                        "maximum-resource-capability",
                        new HadoopResources(cluster.resourceTypes()).describe(cluster.maximumAllocation())));
    }

    private Reply submit(HttpCall call) throws IOException {
        SubmissionForm form = SubmissionForms.read(call.form());
        return audit.record(call.event("submit", form.id().toString()), () -> {
            manager.frontage()
                    .submit(form, permissions.identities().user(call.caller().name()));
            return new Reply.Raw(
                    HttpStatus.ACCEPTED_202,
                    HttpFields.build()
                            .put(HttpHeader.LOCATION, call.origin() + HadoopRoutes.PREFIX + "/apps/" + form.id()),
                    out -> {});
        });
    }

    private Reply kill(HttpCall call) throws IOException {
        ApplicationReport application = applications.require(call, AccessControl.Right.MODIFY);
        Form form = call.form();
        String state = form.at("state").text().strip();
        if (state.equalsIgnoreCase(application.state().name())) {
            // This may be the repeat of a kill that could not be stored.
            manager.archive().sync();
            return HadoopApplicationRoutes.state(application);
        }
        if (!state.equalsIgnoreCase("KILLED")) {
            throw HttpError.badRequest("Only 'KILLED' is allowed as a target state.");
        }
        String diagnostics = "Killed by user " + call.caller().name() + " at " + call.remoteAddress()
                + form.at("diagnostics").optional().map(": "::concat).orElse("");
        return HadoopApplicationRoutes.state(
                change(application, clients -> clients.kill(application.id(), diagnostics)));
    }

    private Reply move(HttpCall call) throws IOException {
        ApplicationReport application = applications.require(call, AccessControl.Right.MODIFY);
        String queue = call.form().at("queue").text().strip();
        // The administrator's token has no name that a queue could list.
        User mover = permissions
                .identities()
                .user(
                        call.caller().proof() == Caller.Proof.AUTHORITY
                                ? application.user()
                                : call.caller().name());
        return HadoopApplicationRoutes.queue(
                change(application, clients -> clients.move(application.id(), queue, mover)));
    }

    private Reply prioritise(HttpCall call) throws IOException {
        ApplicationReport application = applications.require(call, AccessControl.Right.MODIFY);
        int priority = call.form().at("priority").parsed(Integer::parseInt);
        return HadoopApplicationRoutes.priority(
                application.state().isFinal()
                        ? application
                        : change(application, clients -> clients.prioritise(application.id(), priority)));
    }

    private Reply limitLife(HttpCall call) throws IOException {
        ApplicationReport application = applications.require(call, AccessControl.Right.MODIFY);
        Form form = call.form();
        long deadline = (form.at("timeout").isPresent() ? form.at("timeout") : form)
                .at("expiryTime")
                .parsed(ControlRoutes::time);
        return applications.lifetime(
                application.state().isFinal()
                        ? application
                        : change(application, clients -> clients.expireAt(application.id(), deadline)));
    }

    private static long time(String text) {
        try {
            return HadoopApplications.ISO_TIME
                    .parse(text, OffsetDateTime::from)
                    .toInstant()
                    .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("it is not of the form 2030-01-31T23:59:59.000+0000", e);
        }
    }

    private ApplicationReport change(ApplicationReport application, Consumer<ClientProtocol> change) {
        ApplicationReport changed = manager.kernel().call(kernel -> {
            change.accept(kernel.clients());
            return kernel.reports().outline(application.id()).orElse(application);
        });
        manager.archive().sync();
        return changed;
    }
}
