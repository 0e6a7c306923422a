/** Scheduling rounds: asking the policies, checking what they propose, and committing it. {@code Kernel} is the way in. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
package dev.bobbin.kernel.scheduling;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
