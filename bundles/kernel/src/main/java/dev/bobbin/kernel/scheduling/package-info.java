/** Scheduling rounds: asking the policies, checking what they propose, and committing it. {@code Kernel} is the way in. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
@Version("1.0.0")
package dev.bobbin.kernel.scheduling;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
