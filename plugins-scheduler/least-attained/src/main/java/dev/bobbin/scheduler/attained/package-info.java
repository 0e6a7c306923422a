/** The scheduler {@code least-attained}. */
@NullMarked
package dev.bobbin.scheduler.attained;

import org.jspecify.annotations.NullMarked;
