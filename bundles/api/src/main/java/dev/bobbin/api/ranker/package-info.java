/** The contract of rankers: which of the nodes that fit is best. */
@Export
@NullMarked
@Version("1.2.0")
package dev.bobbin.api.ranker;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
