/** The ResourceManager's web server, through its terms as the active one and as a standby. */
@NullMarked
package dev.bobbin.web.rm.server;

import org.jspecify.annotations.NullMarked;
