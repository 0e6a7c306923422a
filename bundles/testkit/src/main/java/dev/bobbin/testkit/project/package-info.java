/** A plugin's Maven project: written from a template, and built after each edit. */
@Export
@NullMarked
package dev.bobbin.testkit.project;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
