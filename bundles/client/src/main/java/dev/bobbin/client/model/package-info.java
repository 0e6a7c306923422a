/** The JSON of the routes under {@code /api/v1}. Times are epoch milliseconds, and zero for what has not happened. Resources are amounts by the name of their type. */
@Export
@NullMarked
package dev.bobbin.client.model;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
