/** Hosts auxiliary services that were written for Hadoop's NodeManager, each in a class loader of its own. */
@NullMarked
package dev.bobbin.hadoop.node.auxiliary;

import org.jspecify.annotations.NullMarked;
