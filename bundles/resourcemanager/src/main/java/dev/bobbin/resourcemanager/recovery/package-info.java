/** Keeps the cluster's state in a store, and gives it to the next active ResourceManager. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.recovery;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
