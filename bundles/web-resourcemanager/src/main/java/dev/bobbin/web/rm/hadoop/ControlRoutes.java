package dev.bobbin.web.rm.hadoop;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.resourcemanager.client.ApplicationControl;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import dev.bobbin.web.http.Form;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Requesters;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.List;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** Submits and changes applications. */
record ControlRoutes(ClientServices services, HadoopFormats hadoop, HadoopApplicationRoutes applications) {
    private static final String SUBMISSIONS = "yarn.webapp.enable-rest-app-submissions";

    List<Route> routes(Settings settings) {
        boolean takesSubmissions = settings.flag(SUBMISSIONS, true);
        Route.Action refusal = call -> {
            throw HttpError.forbidden("App submission via REST is disabled. See " + SUBMISSIONS + ".");
        };
        return List.of(
                Route.forUsers("POST", "/apps/new-application", takesSubmissions ? call -> create() : refusal),
                Route.forUsers("POST", "/apps", takesSubmissions ? this::submit : refusal),
                Route.forUsers("PUT", "/apps/{id}/state", rightBeforeBody(this::kill)),
                Route.forUsers("PUT", "/apps/{id}/queue", rightBeforeBody(this::move)),
                Route.forUsers("PUT", "/apps/{id}/priority", rightBeforeBody(this::prioritise)),
                Route.forUsers("PUT", "/apps/{id}/timeout", rightBeforeBody(this::setLifetime)));
    }

    /** A caller without a right to the application is told that, whatever is wrong with the body. */
    private Route.Action rightBeforeBody(Route.Action change) {
        return call -> {
            try {
                return change.answer(call);
            } catch (HttpError malformed) {
                services.access()
                        .require(Requesters.of(call), AccessControl.Right.MODIFY, HadoopApplicationRoutes.id(call));
                throw malformed;
            }
        };
    }

    private Reply create() {
        ApplicationControl.NewApplication application = services.control().create();
        HadoopResources resources = new HadoopResources(services.cluster().resourceTypes());
        return Reply.Document.bare(
                "NewApplication",
                Json.object()
                        .put("application-id", application.id().toString())
                        .set("maximum-resource-capability", resources.describe(application.maximumAllocation())));
    }

    private Reply submit(HttpCall call) throws IOException {
        SubmissionForm form = SubmissionForms.read(call.form());
        services.control().submit(Requesters.of(call), form.id(), owner -> hadoop.read(form, owner));
        return new Reply.Raw(
                HttpStatus.ACCEPTED_202,
                HttpFields.build().put(HttpHeader.LOCATION, call.origin() + HadoopRoutes.PREFIX + "/apps/" + form.id()),
                out -> {});
    }

    /** To name the state that an application is in changes nothing. */
    private Reply kill(HttpCall call) throws IOException {
        Requester requester = Requesters.of(call);
        ApplicationId id = HadoopApplicationRoutes.id(call);
        Form form = call.form();
        String state = form.at("state").text().strip();
        if (state.equalsIgnoreCase("KILLED")) {
            String reason = form.at("diagnostics").optional().map(": "::concat).orElse("");
            return HadoopApplicationRoutes.state(
                    services.control().kill(requester, id, "Killed by " + requester.describe() + reason));
        }
        ApplicationReport application = services.access().require(requester, AccessControl.Right.MODIFY, id);
        if (!state.equalsIgnoreCase(application.state().name())) {
            throw HttpError.badRequest("Only 'KILLED' is allowed as a target state.");
        }
        return HadoopApplicationRoutes.state(application);
    }

    private Reply move(HttpCall call) throws IOException {
        return HadoopApplicationRoutes.queue(services.control()
                .move(
                        Requesters.of(call),
                        HadoopApplicationRoutes.id(call),
                        call.form().at("queue").text()));
    }

    private Reply prioritise(HttpCall call) throws IOException {
        int priority = call.form().at("priority").parsed(Integer::parseInt);
        return HadoopApplicationRoutes.priority(
                services.control().prioritise(Requesters.of(call), HadoopApplicationRoutes.id(call), priority));
    }

    private Reply setLifetime(HttpCall call) throws IOException {
        Form form = call.form();
        long deadline = (form.at("timeout").isPresent() ? form.at("timeout") : form)
                .at("expiryTime")
                .parsed(ControlRoutes::time);
        return applications.lifetime(
                services.control().expireAt(Requesters.of(call), HadoopApplicationRoutes.id(call), deadline));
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
}
