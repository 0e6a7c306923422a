/** Renews the delegation tokens that applications bring. */
@NullMarked
package dev.bobbin.resourcemanager.token;

import org.jspecify.annotations.NullMarked;
