/** The description of the routes under {@code /api/v1}. */
@NullMarked
package dev.bobbin.web.rm.openapi;

import org.jspecify.annotations.NullMarked;
