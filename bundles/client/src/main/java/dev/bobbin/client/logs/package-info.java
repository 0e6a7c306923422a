/** Finds an application's logs, on the nodes or aggregated. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.client.logs;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
