/** Compares policies on a workload, in virtual time. */
@Export
@NullMarked
package dev.bobbin.simulator;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
