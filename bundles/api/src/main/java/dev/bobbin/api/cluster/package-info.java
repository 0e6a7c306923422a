/** The names of things in a cluster, written as YARN writes them, and the statuses with which containers end. */
@Export
@NullMarked
@Version("1.1.0")
package dev.bobbin.api.cluster;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
