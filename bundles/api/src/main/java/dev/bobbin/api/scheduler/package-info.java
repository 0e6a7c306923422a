/** The contract of schedulers: who is next, and who gives way. */
@Export
@NullMarked
@Version("1.2.0")
package dev.bobbin.api.scheduler;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
