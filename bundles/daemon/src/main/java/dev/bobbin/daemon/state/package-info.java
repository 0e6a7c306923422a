/** The files of a daemon's state folder. */
@Export
@NullMarked
package dev.bobbin.daemon.state;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
