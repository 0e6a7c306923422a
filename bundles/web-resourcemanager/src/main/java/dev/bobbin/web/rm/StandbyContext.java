package dev.bobbin.web.rm;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.web.http.Authenticator;

/** What the routes of a standby ResourceManager work on. */
public record StandbyContext(
        Configuration configuration, HaStatus status, Authenticator authenticator, Identities identities) {}
