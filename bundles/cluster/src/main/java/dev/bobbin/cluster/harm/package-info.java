/** Judges policies by their outcome. It has no threads and reads no clock, so a live cluster, a rehearsal and a test share it. */
@Export
@NullMarked
package dev.bobbin.cluster.harm;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
