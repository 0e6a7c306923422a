/** Chooses the policies that a kernel runs, at the start and on request, and remembers the choice. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.policy;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
