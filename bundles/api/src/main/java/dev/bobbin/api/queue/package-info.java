/** Queue trees and their rules, which a scheduler reads from its file and the kernel applies, whoever is scheduling. */
@Export
@NullMarked
@Version("1.3.0")
package dev.bobbin.api.queue;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
