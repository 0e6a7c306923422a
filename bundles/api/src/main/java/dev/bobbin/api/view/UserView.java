package dev.bobbin.api.view;

import java.util.Collection;
import org.osgi.annotation.versioning.ProviderType;

/** One user's applications in one leaf queue and partition. */
@ProviderType
public interface UserView extends AccountView {
    /** The name under which the applications were submitted. */
    String name();

    /** Those of {@link QueueView#applications} that are this user's, in the order of their submission. */
    Collection<? extends ApplicationView> applications();
}
