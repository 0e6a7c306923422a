/** Which device plugins the nodes should have, and how they come to have them. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.rollout;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
