/** ResourceTracker: the registration and heartbeats of NodeManagers. */
@NullMarked
package dev.bobbin.hadoop.rm.tracker;

import org.jspecify.annotations.NullMarked;
