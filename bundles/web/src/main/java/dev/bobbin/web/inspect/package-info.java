/** What both daemons show of themselves, as Hadoop's do: MBeans, settings, threads and log levels. */
@Export
@NullMarked
package dev.bobbin.web.inspect;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
