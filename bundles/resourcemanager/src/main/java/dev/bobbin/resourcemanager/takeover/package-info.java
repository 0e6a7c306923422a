/** Decides when the cluster's state comes from Hadoop's stores, and hands it back to them. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.takeover;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
