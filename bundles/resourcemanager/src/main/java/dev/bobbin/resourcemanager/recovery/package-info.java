/** Keeps the cluster's state in a store, and gives it to the next active ResourceManager. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.recovery;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
