/** Clients of the routes under {@code /api/v1}, for the command line and for other programs. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
