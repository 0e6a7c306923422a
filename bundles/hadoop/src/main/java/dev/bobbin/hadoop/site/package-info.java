/** Reaches the site's own Hadoop, which may be of any version 3, for the file systems and tokens that ours does not know. */
@NullMarked
package dev.bobbin.hadoop.site;

import org.jspecify.annotations.NullMarked;
