package dev.bobbin.web.rm.api;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.client.model.QueueEditPreviewInfo;
import dev.bobbin.client.model.QueuePropertiesInfo;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.policy.QueueEdit;
import dev.bobbin.resourcemanager.policy.QueueEditor;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.QueueEditForms;
import java.io.IOException;
import java.util.List;

/** Edits of queues, each of which is made only as it was previewed. */
record QueueEditApi(QueueEditor editor) {
    List<Route> routes() {
        return List.of(
                Route.forAdministrators("GET", "/api/v1/queues/properties", call -> properties()),
                Route.forAdministrators("POST", "/api/v1/queues/edits/dry-run", this::preview),
                Route.forAdministrators("POST", "/api/v1/queues/edits", this::apply));
    }

    private Reply properties() {
        return new Reply.Value(
                new QueuePropertiesInfo(obstacle(), editor.current().properties()));
    }

    private String obstacle() {
        try {
            editor.requireEditable();
            return "";
        } catch (ConfigurationException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private Reply preview(HttpCall call) throws IOException {
        QueueEditor.EditPreview preview = editor.preview(QueueEditForms.read(call.form()));
        return new Reply.Value(new QueueEditPreviewInfo(preview.basis(), TrialApi.describe(preview.effect())));
    }

    private Reply apply(HttpCall call) throws IOException {
        QueueEdit edit = QueueEditForms.read(call.form());
        String basis = call.text("basis")
                .orElseThrow(() -> HttpError.badRequest("basis is missing. The dry run of the same edit gives it."));
        ChangeRequest request =
                new ChangeRequest(call.caller().auditName(), call.text("reason").orElse(""));
        return new Reply.Value(editor.applyAsPreviewed(edit, basis, request));
    }
}
