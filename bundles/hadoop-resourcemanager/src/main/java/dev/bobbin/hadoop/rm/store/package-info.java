/** Reads and writes the stores of Hadoop's own ResourceManager. */
@NullMarked
package dev.bobbin.hadoop.rm.store;

import org.jspecify.annotations.NullMarked;
