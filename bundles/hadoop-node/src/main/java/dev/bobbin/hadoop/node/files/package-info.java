/** Hadoop's file systems, used with a submitter's name and tokens: containers' files come in, and their logs go out. */
@NullMarked
package dev.bobbin.hadoop.node.files;

import org.jspecify.annotations.NullMarked;
