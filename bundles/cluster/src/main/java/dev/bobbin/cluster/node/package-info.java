/** The life cycle of nodes, and the calls of NodeManagers and administrators that drive it. */
@NullMarked
package dev.bobbin.cluster.node;

import org.jspecify.annotations.NullMarked;
