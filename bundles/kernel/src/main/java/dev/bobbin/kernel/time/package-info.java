/** Deadlines on the kernel's clock. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
package dev.bobbin.kernel.time;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
