/** Compares policies on a workload, in virtual time. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.simulator;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
