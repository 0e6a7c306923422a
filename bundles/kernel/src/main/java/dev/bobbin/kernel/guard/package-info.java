/** The only way from the kernel into plugin code, and the kernel's own policies, which stand in when there is no other. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
package dev.bobbin.kernel.guard;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
