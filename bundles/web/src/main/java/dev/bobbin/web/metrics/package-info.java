/** Figures in the text format of Prometheus, and who may read them. */
@Export
@NullMarked
package dev.bobbin.web.metrics;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
