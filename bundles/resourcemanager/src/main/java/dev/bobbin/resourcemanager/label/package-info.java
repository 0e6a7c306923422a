/** The lasting record of a cluster's labels and attributes. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.label;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
