package dev.bobbin.web.inspect;

import dev.bobbin.daemon.Poller;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one daemon's {@link Figures} registered, as they come and go. They are in the JVM's own server, where agents find them, and
 * in one of the daemon's, since a local cluster has several daemons that would all take one name. Thread-safe.
 */
final class DaemonBeans implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonBeans.class);

    /** How long an agent may wait for a new queue's bean. The first round makes the JVM's server, so that a start does not wait for it. */
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private final String service;
    private final Supplier<List<Figures>> source;
    private final MBeanServer own = MBeanServerFactory.newMBeanServer();
    private final Map<String, ObjectName> registered = new HashMap<>();
    private final Set<ObjectName> shared = new HashSet<>();
    private final Poller poller;
    private boolean isClosed;

    /** Of two beans of one type, the first that the source gives is kept. */
    DaemonBeans(String service, Supplier<List<Figures>> source) {
        this.service = service;
        this.source = source;
        poller = new Poller("mbeans", INTERVAL, () -> {
            try {
                update();
            } catch (RuntimeException e) {
                LOG.debug("The MBeans stay as they are while the daemon does not answer", e);
            }
        });
    }

    /** Each bean that matches a pattern, with the server that has it. Other daemons' figures are left out. */
    SortedMap<ObjectName, MBeanServer> find(ObjectName pattern) {
        update();
        SortedMap<ObjectName, MBeanServer> found = new TreeMap<>();
        MBeanServer jvm = ManagementFactory.getPlatformMBeanServer();
        jvm.queryNames(pattern, null).stream()
                .filter(name -> !isFigures(jvm, name))
                .forEach(name -> found.put(name, jvm));
        own.queryNames(pattern, null).stream()
                .filter(name -> isFigures(own, name))
                .forEach(name -> found.put(name, own));
        return found;
    }

    static boolean isFigures(MBeanServer server, ObjectName name) {
        try {
            return server.isInstanceOf(name, Figures.class.getName());
        } catch (InstanceNotFoundException gone) {
            return false;
        }
    }

    private void update() {
        update(source.get());
    }

    private synchronized void update(List<Figures> beans) {
        Map<String, Figures> wanted = new HashMap<>();
        beans.stream().filter(bean -> !isClosed).forEach(bean -> wanted.putIfAbsent(bean.type(), bean));
        try {
            for (String type : List.copyOf(registered.keySet())) {
                if (!wanted.containsKey(type)) {
                    unregister(Objects.requireNonNull(registered.remove(type)));
                }
            }
            for (Figures bean : wanted.values()) {
                if (!registered.containsKey(bean.type())) {
                    ObjectName name = new ObjectName("Hadoop:service=" + service + ",name=" + bean.type());
                    own.registerMBean(bean, name);
                    registered.put(bean.type(), name);
                }
                share(bean, Objects.requireNonNull(registered.get(bean.type())));
            }
        } catch (JMException e) {
            throw new IllegalStateException("Cannot register the MBeans", e);
        }
    }

    /** Takes the name in the JVM's server once no other daemon, and no earlier term of this one, has it. */
    private void share(Figures bean, ObjectName name) throws JMException {
        MBeanServer jvm = ManagementFactory.getPlatformMBeanServer();
        synchronized (DaemonBeans.class) {
            if (!jvm.isRegistered(name)) {
                jvm.registerMBean(bean, name);
                shared.add(name);
            }
        }
    }

    private void unregister(ObjectName name) throws JMException {
        own.unregisterMBean(name);
        if (shared.remove(name)) {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        }
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        poller.close();
        update(List.of());
    }
}
