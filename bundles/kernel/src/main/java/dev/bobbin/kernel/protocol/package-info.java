/** The values that go into the ledger and come out of it. All are immutable. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.kernel.protocol;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
