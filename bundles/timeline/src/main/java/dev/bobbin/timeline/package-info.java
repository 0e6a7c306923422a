/** Publishes to version 1 or 1.5 of Hadoop's timeline server. */
@NullMarked
package dev.bobbin.timeline;

import org.jspecify.annotations.NullMarked;
