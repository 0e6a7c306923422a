/** The files that the host keeps and watches. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.host.disk;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
