/** Who has used how much: a record that outlasts the applications, and the reports on it. */
@Export
@NullMarked
package dev.bobbin.resourcemanager.usage;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
