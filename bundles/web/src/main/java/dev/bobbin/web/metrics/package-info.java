/** Figures in the text format of Prometheus, and who may read them. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.web.metrics;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
