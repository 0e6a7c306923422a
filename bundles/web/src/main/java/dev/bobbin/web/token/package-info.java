/** Signed proofs that both daemons read. */
@Export
@NullMarked
package dev.bobbin.web.token;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
