/** Launches ApplicationMasters, and serves ApplicationMasterProtocol to them. */
@NullMarked
package dev.bobbin.hadoop.rm.master;

import org.jspecify.annotations.NullMarked;
