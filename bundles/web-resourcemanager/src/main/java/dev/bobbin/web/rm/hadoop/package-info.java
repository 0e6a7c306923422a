/** The ResourceManager's routes under {@code /ws/v1/cluster}, with Hadoop's field names and nesting. */
@NullMarked
package dev.bobbin.web.rm.hadoop;

import org.jspecify.annotations.NullMarked;
