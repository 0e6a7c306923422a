/** A route table on Jetty: matching, authentication, replies and error bodies. */
@Export
@NullMarked
package dev.bobbin.web.http;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
