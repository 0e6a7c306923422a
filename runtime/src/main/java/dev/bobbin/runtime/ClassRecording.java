package dev.bobbin.runtime;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.hooks.weaving.WovenClass;
import org.osgi.framework.hooks.weaving.WovenClassListener;
import org.slf4j.LoggerFactory;

/**
 * Records the classes that a first start loads, and has another process archive them for later starts. It does nothing unless
 * {@code bin/bobbin} has named a folder for the draft. Thread-safe.
 */
final class ClassRecording implements AutoCloseable {
    private static final String JAR = "classes.jar";
    private static final long QUIET_MILLIS = 5000;

    private final Path home;
    private final Map<Class<?>, byte[]> classes = new LinkedHashMap<>();

    /** An archive has one class of a name, which is the first. */
    private final Set<String> names = new HashSet<>();

    /** Null once the recording is over. */
    private @Nullable Path draft;

    private ClassRecording(Path home, @Nullable Path draft) {
        this.home = home;
        this.draft = draft;
    }

    static ClassRecording ifWanted(Path home) {
        String draft = System.getProperty("bobbin.archive.draft");
        return new ClassRecording(home, draft == null ? null : Path.of(draft));
    }

    synchronized void watch(BundleContext context) {
        if (draft != null) {
            // Listeners hear only of classes that some hook has seen.
            context.registerService(WeavingHook.class, unchanged -> {}, null);
            context.registerService(WovenClassListener.class, this::note, null);
        }
    }

    private synchronized void note(WovenClass woven) {
        if (draft != null && woven.getState() == WovenClass.DEFINED && names.add(woven.getClassName())) {
            classes.put(woven.getDefinedClass(), woven.getBytes());
        }
    }

    /** For a daemon, which has started when it has loaded no class for a while. */
    synchronized void archiveOnceStarted() {
        if (draft != null) {
            Thread thread = new Thread(this::archiveWhenQuiet, "class-recording");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void archiveWhenQuiet() {
        try {
            for (int before = 0; before == 0 || before < count(); ) {
                before = count();
                Thread.sleep(QUIET_MILLIS);
            }
            archive();
        } catch (InterruptedException e) {
            close();
        }
    }

    private synchronized int count() {
        return classes.size();
    }

    /** Ends the recording, and starts the process that makes the archive. That may outlive this one by some seconds. */
    void archive() {
        Map<Class<?>, byte[]> recorded;
        Path folder;
        synchronized (this) {
            recorded = new LinkedHashMap<>(classes);
            folder = end();
        }
        if (folder == null) {
            return;
        }
        try {
            write(folder, recorded);
            new ProcessBuilder(
                            "setsid",
                            "--fork",
                            "bash",
                            home.resolve("libexec/make-class-archive.sh").toString(),
                            folder.toString(),
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            System.getProperty("java.class.path"))
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            LoggerFactory.getLogger(ClassRecording.class).debug("The next start has no archive of classes", e);
            discard(folder);
        }
    }

    private static void write(Path folder, Map<Class<?>, byte[]> recorded) throws IOException {
        // The JVM is still writing there.
        String loaded = Files.readString(folder.resolve("loaded"), StandardCharsets.ISO_8859_1);
        List<String> lines =
                loaded.substring(0, loaded.lastIndexOf('\n') + 1).lines().toList();
        Files.write(folder.resolve("classes"), ClassList.of(lines, recorded.keySet(), JAR));
        try (ZipOutputStream jar =
                new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.resolve(JAR))))) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<Class<?>, byte[]> each : recorded.entrySet()) {
                jar.putNextEntry(new ZipEntry(ClassList.nameOf(each.getKey()) + ".class"));
                jar.write(each.getValue());
            }
        }
    }

    private synchronized @Nullable Path end() {
        Path folder = draft;
        draft = null;
        classes.clear();
        names.clear();
        return folder;
    }

    /** Discards a recording that has not been archived. */
    @Override
    public void close() {
        Path folder = end();
        if (folder != null) {
            discard(folder);
        }
    }

    private static void discard(Path folder) {
        try {
            FrameworkCache.delete(folder);
        } catch (IOException e) {
            // The making of a later archive deletes old drafts.
        }
    }
}
