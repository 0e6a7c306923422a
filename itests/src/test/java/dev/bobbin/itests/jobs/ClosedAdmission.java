package dev.bobbin.itests.jobs;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.plugin.PluginContext;

/** Refuses every submission. */
public final class ClosedAdmission implements AdmissionPlugin {
    @Override
    public String name() {
        return "closed";
    }

    @Override
    public AdmissionPolicy create(PluginContext context) {
        return submission -> Decision.refuse("The cluster is closed.");
    }
}
