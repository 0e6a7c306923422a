/** A whole cluster in one process, on loopback. */
@Export
@NullMarked
package dev.bobbin.local;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
