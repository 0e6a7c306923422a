/** Starting and stopping the parts of a daemon. */
@Export
@NullMarked
package dev.bobbin.daemon;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
