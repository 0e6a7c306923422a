/** Signed proofs that both daemons read. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.web.token;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
