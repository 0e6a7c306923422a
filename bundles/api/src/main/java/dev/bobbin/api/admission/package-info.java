/** The contract of admission policies: whether a submission is taken, and on what terms. */
@Export
@NullMarked
@Version("1.1.0")
package dev.bobbin.api.admission;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
