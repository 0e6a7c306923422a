package dev.bobbin.node.recovery;

import dev.bobbin.node.device.DeviceGrant;
import dev.bobbin.node.device.HeldDevice;
import dev.bobbin.node.launch.ContainerSetup;
import java.util.List;

/**
 * What a container had been given when its command was started.
 *
 * @param furnishings its setup, under the name that stores have for it
 */
public record LaunchRecord(ContainerSetup furnishings, boolean isDocker, DeviceGrant grant, List<HeldDevice> devices) {}
