/** Which nodes belong to the cluster: their admission, heartbeats, sizes and decommissioning. */
@NullMarked
package dev.bobbin.resourcemanager.membership;

import org.jspecify.annotations.NullMarked;
