/** Puts a NodeManager together, and keeps it in touch with the ResourceManager. */
@Export
@NullMarked
package dev.bobbin.node.daemon;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
