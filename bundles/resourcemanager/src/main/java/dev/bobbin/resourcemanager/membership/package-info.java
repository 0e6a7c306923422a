/** Which nodes belong to the cluster: their admission, heartbeats, sizes and decommissioning. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.membership;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
