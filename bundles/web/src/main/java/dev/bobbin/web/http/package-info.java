/** A route table on Jetty: matching, authentication, replies and error bodies. */
@Export
@NullMarked
@Version("1.0.0")
package dev.bobbin.web.http;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
