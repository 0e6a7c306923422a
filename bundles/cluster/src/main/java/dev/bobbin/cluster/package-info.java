/** Applications, attempts and nodes on a kernel: a single-threaded state machine, and the loop that owns it in a daemon. */
@Export
@NullMarked
package dev.bobbin.cluster;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
