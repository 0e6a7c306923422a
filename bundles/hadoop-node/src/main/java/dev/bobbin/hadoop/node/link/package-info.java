/** A NodeManager on the wire: the container management server, the ResourceTracker client, and the tokens that join them. */
@NullMarked
package dev.bobbin.hadoop.node.link;

import org.jspecify.annotations.NullMarked;
