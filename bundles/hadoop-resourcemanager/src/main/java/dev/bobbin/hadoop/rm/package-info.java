/** Puts a kernel on the network as a YARN ResourceManager. */
@NullMarked
package dev.bobbin.hadoop.rm;

import org.jspecify.annotations.NullMarked;
