package dev.bobbin.web.rm;

import dev.bobbin.config.Configuration;
import dev.bobbin.resourcemanager.port.HaStatus;

/** What the routes of a standby ResourceManager work on. */
public record StandbyContext(Configuration configuration, HaStatus status) {}
