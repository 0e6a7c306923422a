/** Classes that the site's class loader defines, and links to the site's Hadoop. They may use only what every Hadoop 3 has. */
@NullMarked
package dev.bobbin.hadoop.site.inside;

import org.jspecify.annotations.NullMarked;
