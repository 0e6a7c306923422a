/** What it takes to be a YARN client and an ApplicationMaster. The bundle that speaks Hadoop's protocols implements it. */
@Export
@NullMarked
package dev.bobbin.client.yarn;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
