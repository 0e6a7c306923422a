package dev.bobbin.web.inspect;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.metrics.MetricsAccess;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The routes that any of Hadoop's daemons has for its operators.
 *
 * @param service the daemon's name in its MBeans, such as {@code NodeManager}
 */
public record Inspection(
        String service, String host, Configuration configuration, Authenticator authenticator, MetricsAccess access) {
    /** Also keeps MBeans registered for as long as the table is served: the JVM's figures, and those that {@code beans} has at the time. */
    public void addTo(RouteTable table, Supplier<List<Figures>> beans) {
        Secrets secrets = new Secrets(configuration.settings());
        Figures jvm = JvmFigures.of(service, host);
        DaemonBeans registered = new DaemonBeans(
                service,
                () -> Stream.concat(Stream.of(jvm), beans.get().stream()).toList());
        table.onClose(registered::close);
        LogLevels levels = new LogLevels(authenticator, new AuditLog(configuration.stateDirectory()));
        table.add(
                access.route("/jmx", new JmxPage(registered, secrets, authenticator)::answer),
                Route.forAdministratorsByName(
                        "GET", "/conf", new SettingsPage(configuration.unexpanded(), secrets)::answer),
                Route.forAdministratorsByName("GET", "/stacks", call -> ThreadDump.reply()),
                Route.forAdministratorsByName("GET", "/logLevel", levels::answer));
    }

    /** Reads the settings that can be faulty. */
    public static void check(Settings settings) {
        new Secrets(settings);
    }
}
