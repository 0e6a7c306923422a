/** The daemons' listening sockets, and which accounts of their own machine they serve. */
@Export
@Version("1.0.0")
@NullMarked
package dev.bobbin.daemon.net;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
