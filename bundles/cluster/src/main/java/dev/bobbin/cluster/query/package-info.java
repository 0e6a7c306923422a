/** Answers that change nothing: reports, why an ask waits, and whether a job would fit. */
@NullMarked
package dev.bobbin.cluster.query;

import org.jspecify.annotations.NullMarked;
