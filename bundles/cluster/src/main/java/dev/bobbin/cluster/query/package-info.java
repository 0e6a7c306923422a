/** Answers that change nothing: why an ask waits, which devices are stranded, and whether a job would fit. */
@NullMarked
package dev.bobbin.cluster.query;

import org.jspecify.annotations.NullMarked;
