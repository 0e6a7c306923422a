/** Holds the built modules to the design: bundles depend in one direction, policies have no privileges, and Hadoop is only a protocol library. */
@NullMarked
package dev.bobbin.itests.architecture;

import org.jspecify.annotations.NullMarked;
