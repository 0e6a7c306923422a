/** ApplicationMasterProtocol, and the calls to nodes that start and stop masters. */
@NullMarked
package dev.bobbin.hadoop.rm.master;

import org.jspecify.annotations.NullMarked;
