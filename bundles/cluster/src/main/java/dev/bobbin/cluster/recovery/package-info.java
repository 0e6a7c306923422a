/** What a cluster must not lose in a crash. The names of the components of these records are the stored format. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.cluster.recovery;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
