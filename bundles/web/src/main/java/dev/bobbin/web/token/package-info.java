/** Signed proofs that both daemons read. */
@NullMarked
package dev.bobbin.web.token;

import org.jspecify.annotations.NullMarked;
