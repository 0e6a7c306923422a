/** What a cluster must not lose in a crash. The names of the components of these records are the stored format. */
@Export
@NullMarked
package dev.bobbin.cluster.recovery;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
