/** What clients, ApplicationMasters and nodes say to the cluster, and what it answers. All values are immutable. */
@Export
@NullMarked
package dev.bobbin.cluster.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
