/** Clients of the routes under {@code /api/v1}, for the command line and for other programs. */
@Export
@NullMarked
package dev.bobbin.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
