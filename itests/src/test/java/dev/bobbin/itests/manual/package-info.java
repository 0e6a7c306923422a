/** Holds the manual against the code, and its pages against each other. */
@NullMarked
package dev.bobbin.itests.manual;

import org.jspecify.annotations.NullMarked;
