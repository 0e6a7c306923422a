package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import java.time.Duration;
import java.util.OptionalLong;
import org.osgi.annotation.versioning.ProviderType;

/** Room that is held for a waiting ask, or for its gang. */
@ProviderType
public interface HoldView {
    /** For whom. */
    AskView ask();

    /** What the containers for which it is held add up to. Some of it is still in use. */
    Resources room();

    /** When the ask is expected to start. Empty if it waits for containers whose end is unknown. */
    OptionalLong until();

    /** Whether work that starts now and runs for so long ends by {@link #until}. */
    boolean leavesTimeFor(Duration runTime);
}
