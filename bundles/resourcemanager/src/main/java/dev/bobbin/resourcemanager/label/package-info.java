/** Changes a cluster's labels and attributes, and keeps the lasting record of them. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.label;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
