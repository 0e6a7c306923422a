package dev.bobbin.web.rm.access;

import dev.bobbin.config.AdminToken;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Caller;
import java.time.Instant;
import java.util.Optional;

/** Knows the bearer tokens that a ResourceManager takes, and its administrators. */
public record TokenAuthority(
        AdminToken administrator, UserTokens users, AccessChecks access, Optional<TokenIssuer> delegation)
        implements Authenticator.Authority {
    @Override
    public Optional<Caller> bearerOf(String token, String claimed) {
        return administrator.matches(token)
                ? Optional.of(new Caller(claimed, Caller.Proof.ADMINISTRATOR))
                : users.read(token)
                        .map(info -> new Caller(info.user(), Caller.Proof.CREDENTIAL)
                                .until(Instant.ofEpochMilli(info.expiresAt())));
    }

    @Override
    public Optional<Caller> ownerOf(String delegationToken) {
        return delegation
                .flatMap(issuer -> issuer.verify(delegationToken))
                .map(token -> new Caller(token.owner(), Caller.Proof.DELEGATION)
                        .until(Instant.ofEpochMilli(token.expiresAt())));
    }

    @Override
    public boolean isAdministrator(String user) {
        return access.isNamedAdministrator(user);
    }

    @Override
    public String tokenHelp() {
        return "A token goes in the header 'Authorization: Bearer TOKEN'. The administrator's is in the file admin-token in the ResourceManager's bobbin.state-dir, and 'bobbin token USER' makes one for a user.";
    }
}
