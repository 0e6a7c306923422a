/** Which nodes belong to the cluster: their admission, heartbeats, sizes and decommissioning. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.membership;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
