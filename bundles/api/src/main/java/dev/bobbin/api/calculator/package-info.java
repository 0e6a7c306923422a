/** The contract of calculators: how resource vectors compare and round. */
@Export
@NullMarked
@Version("1.2.0")
package dev.bobbin.api.calculator;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
