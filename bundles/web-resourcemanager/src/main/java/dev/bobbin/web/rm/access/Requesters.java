package dev.bobbin.web.rm.access;

import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpCall;

/** Puts the caller of a route in the terms of the ResourceManager's services. */
public final class Requesters {
    private Requesters() {}

    public static Requester of(HttpCall call) {
        Caller caller = call.caller();
        Requester.Channel channel =
                caller.proof() == Caller.Proof.ADMINISTRATOR ? Requester.Channel.ADMIN_TOKEN : Requester.Channel.HTTP;
        return new Requester(caller.name(), channel, call.remoteAddress(), caller.auditName());
    }
}
