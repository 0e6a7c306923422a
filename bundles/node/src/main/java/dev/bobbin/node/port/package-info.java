/** What a NodeManager needs from Hadoop's protocols and formats, and the values that cross that line. */
@Export
@NullMarked
package dev.bobbin.node.port;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
