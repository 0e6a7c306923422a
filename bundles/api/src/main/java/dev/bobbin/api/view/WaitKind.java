package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import java.util.Optional;

/**
 * What limits on masters and on running applications need to know of an application that waits.
 *
 * @param master the shape of its ApplicationMaster, if that is what it waits for
 * @param hasStarted as in {@link ApplicationView#hasStarted}
 */
public record WaitKind(Optional<Resources> master, boolean hasStarted) {}
