/** The files of a daemon's state folder. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.daemon.state;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
