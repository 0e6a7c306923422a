/** The scheduler {@code backfill}. */
@NullMarked
package dev.bobbin.scheduler.backfill;

import org.jspecify.annotations.NullMarked;
