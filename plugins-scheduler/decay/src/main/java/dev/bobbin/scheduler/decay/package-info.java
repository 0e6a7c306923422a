/** The scheduler {@code decay}. */
@NullMarked
package dev.bobbin.scheduler.decay;

import org.jspecify.annotations.NullMarked;
