package dev.bobbin.scheduler.backfill;

import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.CompletedRun;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How long jobs have run, for each kind of job of each user, in the policy's state. Each figure is a moving geometric mean, in which the
 * last run counts for half: run times span orders of magnitude, and come in bursts of like ones.
 */
record RunTimes(PolicyHost host) {
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final int MAX_USER_LENGTH = 64;

    /** Of its user's jobs with its type, its estimate and, but for the numbers in it, its name. */
    Optional<Duration> ofLike(ApplicationView application) {
        return read(likeKey(application.user().name(), application.type(), application.name(), application.estimate()));
    }

    void record(CompletedRun run) {
        long millis = Math.max(1, run.runTime().toMillis());
        update(likeKey(run.user(), run.type(), run.name(), run.estimate()), millis);
    }

    private static String likeKey(String user, String type, String name, Optional<Duration> estimate) {
        long seconds = estimate.map(Duration::toSeconds).orElse(0L);
        return user.substring(0, Math.min(user.length(), MAX_USER_LENGTH)) + " "
                + Integer.toHexString(Objects.hash(type, DIGITS.matcher(name).replaceAll(""), seconds));
    }

    private Optional<Duration> read(String key) {
        return Optional.ofNullable(host.state().get(key)).map(millis -> Duration.ofMillis(Long.parseLong(millis)));
    }

    /** The figures that were updated longest ago make room. */
    private void update(String key, long millis) {
        String mean = Long.toString(read(key)
                .map(former -> Math.round(Math.sqrt((double) former.toMillis() * millis)))
                .orElse(millis));
        Map<String, String> state = host.state();
        state.remove(key);
        while (host.roomInState() < key.length() + mean.length() + PolicyHost.ENTRY_OVERHEAD) {
            state.remove(state.keySet().iterator().next());
        }
        state.put(key, mean);
    }
}
