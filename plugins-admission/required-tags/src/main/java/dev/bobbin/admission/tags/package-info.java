/** The admission policy {@code required-tags}. */
@NullMarked
package dev.bobbin.admission.tags;

import org.jspecify.annotations.NullMarked;
