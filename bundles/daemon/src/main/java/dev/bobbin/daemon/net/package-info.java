/** The daemons' listening sockets, and which accounts of their own machine they serve. */
@Export
@NullMarked
package dev.bobbin.daemon.net;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
