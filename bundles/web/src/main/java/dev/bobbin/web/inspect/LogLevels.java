package dev.bobbin.web.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** The route {@code /logLevel}, behind {@code yarn daemonlog}. A level lasts until the daemon stops. */
record LogLevels(Authenticator authenticator, AuditLog audit) {
    /** That command prints only the lines that begin with this. */
    private static final String MARK = "<!-- OUTPUT -->";

    private static final Pattern NAME = Pattern.compile("[\\w.$-]{1,256}");
    private static final List<String> LEVELS =
            List.of("ALL", "TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "OFF");

    /** The log never forgets a logger. */
    private static final int MOST_LOGGERS = 10_000;

    /** Bobbin's, and those of the daemons that it replaces. Libraries write whole requests, with their tokens, below INFO. */
    private static final Pattern WITHOUT_SECRETS = Pattern.compile(
            "(dev\\.bobbin|org\\.apache\\.hadoop\\.yarn\\.server\\.(resourcemanager|nodemanager))(\\..*)?");

    Reply answer(HttpCall call) {
        String name = call.text("log")
                .filter(NAME.asMatchPredicate())
                .orElseThrow(
                        () -> HttpError.badRequest("Name a class or a package, as in ?log=dev.bobbin&level=DEBUG"));
        List<String> lines = new ArrayList<>(List.of("Submitted Class Name: " + name));
        Logger logger = logger(name);
        call.text("level").ifPresent(level -> lines.add(set(logger, level.toUpperCase(Locale.ROOT), call)));
        lines.add("Effective Level: " + logger.getEffectiveLevel());
        if (name.startsWith("org.apache.hadoop.yarn.server") && !name.endsWith("ApplicationSummary")) {
            lines.add("This daemon is Bobbin, whose own loggers are under dev.bobbin.");
        }
        String page = lines.stream().map(line -> MARK + line + "\n").collect(Collectors.joining());
        return new Reply.Text(out -> out.write(page.getBytes(UTF_8)));
    }

    private static Logger logger(String name) {
        LoggerContext all = (LoggerContext) LoggerFactory.getILoggerFactory();
        if (all.exists(name) == null && all.getLoggerList().size() >= MOST_LOGGERS) {
            throw HttpError.badRequest("There is no logger " + name + ", and none is made past " + MOST_LOGGERS + ".");
        }
        return all.getLogger(name);
    }

    private String set(Logger logger, String level, HttpCall call) {
        if (!LEVELS.contains(level)) {
            // With a status of 200, since the command would show nothing of an error's body.
            return "Bad Level : it must be one of " + LEVELS;
        }
        return audit.record(call.event("set the log level to " + level, logger.getName()), () -> {
            authenticator.checkAsChangeByName(call);
            Level wanted = Level.toLevel(level, Level.ERROR);
            if (!wanted.isGreaterOrEqual(Level.INFO)
                    && !WITHOUT_SECRETS.matcher(logger.getName()).matches()) {
                requireProof(call, logger);
            }
            logger.setLevel(wanted);
            return "Setting Level to " + level + " ...";
        });
    }

    private static void requireProof(HttpCall call, Logger logger) {
        if (!call.caller().isProven()) {
            throw HttpError.forbidden(
                    "Below INFO, " + logger.getName()
                            + " may write others' tokens to the log, so that takes a token. A name is enough under dev.bobbin.");
        }
    }
}
