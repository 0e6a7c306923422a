/** The one thread that owns a daemon's kernel. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
package dev.bobbin.kernel.loop;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
