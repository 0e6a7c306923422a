/** Copies of a ledger on which policies are tried. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
package dev.bobbin.kernel.rehearsal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
