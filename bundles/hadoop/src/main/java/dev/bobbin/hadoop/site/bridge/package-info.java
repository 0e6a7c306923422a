/** What passes between our Hadoop and the site's. It has the JDK's types alone, since the two share no class. */
@NullMarked
package dev.bobbin.hadoop.site.bridge;

import org.jspecify.annotations.NullMarked;
