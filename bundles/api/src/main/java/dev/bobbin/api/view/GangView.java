package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** Waiting asks of one application whose containers are granted all at once, or not at all. */
@ProviderType
public interface GangView {
    /** Who asks. */
    ApplicationView application();

    /** Its asks, oldest first. A proposal for any of them stands for all. */
    List<? extends AskView> members();

    /** How many containers they want in all. */
    int containers();

    /** What those containers add up to. */
    Resources total();
}
