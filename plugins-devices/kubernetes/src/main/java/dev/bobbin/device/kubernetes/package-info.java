/** The kubelet's side of the device plugin API of Kubernetes, version v1beta1. */
@NullMarked
package dev.bobbin.device.kubernetes;

import org.jspecify.annotations.NullMarked;
