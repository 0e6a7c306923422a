/** Finds an application's logs, on the nodes or aggregated. */
@Export
@NullMarked
package dev.bobbin.client.logs;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
