package dev.bobbin.api.admission;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginKind;
import org.osgi.annotation.versioning.ConsumerType;

/** Offers an {@link AdmissionPolicy}. */
@ConsumerType
public interface AdmissionPlugin extends Plugin<AdmissionPolicy> {
    @Override
    default PluginKind kind() {
        return PluginKind.ADMISSION;
    }
}
