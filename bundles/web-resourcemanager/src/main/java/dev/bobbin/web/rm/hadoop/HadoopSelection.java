package dev.bobbin.web.rm.hadoop;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.Holding;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.cluster.report.VisibleApplication;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import java.util.List;

/** The optional fields of applications that a call has not turned down with {@code deSelects}. */
final class HadoopSelection {
    private static final String REQUESTS = "resourceRequests";
    private static final List<String> OPTIONAL =
            List.of(REQUESTS, "timeouts", "appNodeLabelExpression", "amNodeLabelExpression", "resourceInfo");
    private static final int ROWS_OF_AN_APPLICATION = 1000;
    private static final int ROWS_IN_A_REPLY = 10_000;

    /** An application with its details, which are empty once it has ended. */
    record Detailed(ApplicationReport application, boolean isViewable, List<Holding> holdings, List<AskRow> asks) {}

    private final List<String> unwanted;
    private int rowsLeft;

    HadoopSelection(HttpCall call) {
        unwanted = call.list("deSelects").stream().map(HadoopSelection::field).toList();
        rowsLeft = unwanted.contains(REQUESTS) ? 0 : ROWS_IN_A_REPLY;
    }

    private static String field(String name) {
        return OPTIONAL.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> HttpError.badRequest(
                        "Invalid deSelects string " + name + " specified. It should be one of " + OPTIONAL));
    }

    List<String> unwanted() {
        return unwanted;
    }

    /** For the kernel's thread. */
    Detailed detail(VisibleApplication sighting, Reports reports) {
        ApplicationReport application = sighting.application();
        if (!sighting.isViewable()) {
            return new Detailed(application, false, List.of(), List.of());
        }
        List<AskRow> asks = reports.asks(application.id(), Math.min(rowsLeft, ROWS_OF_AN_APPLICATION));
        rowsLeft -= asks.size();
        return new Detailed(application, true, reports.holdings(application.id()), asks);
    }
}
