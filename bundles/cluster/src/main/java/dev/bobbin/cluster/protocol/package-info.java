/** What clients, ApplicationMasters and nodes say to the cluster, and what it answers. All values are immutable. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.cluster.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
