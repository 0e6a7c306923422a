/** Serves a ResourceManager's services by Hadoop's RPC. */
@NullMarked
package dev.bobbin.hadoop.rm;

import org.jspecify.annotations.NullMarked;
