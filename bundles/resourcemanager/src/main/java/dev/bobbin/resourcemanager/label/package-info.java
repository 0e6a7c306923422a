/** The lasting record of a cluster's labels and attributes. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.resourcemanager.label;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
