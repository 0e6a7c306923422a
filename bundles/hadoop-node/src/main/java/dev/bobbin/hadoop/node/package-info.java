/** The NodeManager's ports, on Hadoop's libraries. */
@NullMarked
package dev.bobbin.hadoop.node;

import org.jspecify.annotations.NullMarked;
