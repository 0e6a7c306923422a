/** What the kernel must not lose in a crash, and how it takes that up again. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.cluster.recovery;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
