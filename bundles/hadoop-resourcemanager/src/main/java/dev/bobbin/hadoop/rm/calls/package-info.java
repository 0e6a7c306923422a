/** What the ResourceManager's protocols share: dispatch, refusals, and the messages that more than one of them carries. */
@NullMarked
package dev.bobbin.hadoop.rm.calls;

import org.jspecify.annotations.NullMarked;
