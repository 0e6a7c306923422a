/** The commands of an operator. Most show and change a running cluster, over REST. */
@NullMarked
package dev.bobbin.cli.admin;

import org.jspecify.annotations.NullMarked;
