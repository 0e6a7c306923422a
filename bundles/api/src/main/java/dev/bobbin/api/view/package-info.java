/** Read-only views of the kernel's ledger. A view stands still during a call into a policy, and means nothing outside one. */
@Export
@NullMarked
@Version("1.3.0")
package dev.bobbin.api.view;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
