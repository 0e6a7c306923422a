/** Immutable copies of the cluster's state, for other threads to read and format. Times are epoch milliseconds, and zero for what has not happened. */
@Export
@NullMarked
package dev.bobbin.cluster.report;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
