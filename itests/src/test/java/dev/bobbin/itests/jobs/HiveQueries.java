package dev.bobbin.itests.jobs;

import java.util.ArrayList;
import java.util.List;

/** Runs each argument in Hive, with a metastore in this process, and prints the rows. Hive is not on the tests' class path. */
public final class HiveQueries {
    private static final String HIVE = "org.apache.hadoop.hive.";

    private HiveQueries() {}

    public static void main(String[] statements) throws ReflectiveOperationException {
        // Hive leaves threads that would keep the process alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Class<?> settingsType = Class.forName(HIVE + "conf.HiveConf");
        Object settings = settingsType.getConstructor().newInstance();
        Object session = Class.forName(HIVE + "ql.session.SessionState")
                .getMethod("start", settingsType)
                .invoke(null, settings);
        Class<?> driverType = Class.forName(HIVE + "ql.Driver");
        for (String statement : statements) {
            Object driver = driverType.getConstructor(settingsType).newInstance(settings);
            driverType.getMethod("run", String.class).invoke(driver, statement);
            List<String> rows = new ArrayList<>();
            while ((Boolean) driverType.getMethod("getResults", List.class).invoke(driver, rows)) {
                rows.forEach(System.out::println);
                rows.clear();
            }
        }
        session.getClass().getMethod("close").invoke(session);
        System.exit(0);
    }
}
