/** Copies of a ledger on which policies are tried. */
@Export(attribute = "x-friends:=dev.bobbin.cluster")
@NullMarked
@Version("1.0.0")
package dev.bobbin.kernel.rehearsal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
