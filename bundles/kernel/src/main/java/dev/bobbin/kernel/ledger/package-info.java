/** Who holds what, and who waits for what. The classes here are also the views that policies read. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
package dev.bobbin.kernel.ledger;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
