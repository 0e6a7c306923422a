/** Checks submissions and masters' asks before they enter the ledger. */
@NullMarked
package dev.bobbin.cluster.admission;

import org.jspecify.annotations.NullMarked;
