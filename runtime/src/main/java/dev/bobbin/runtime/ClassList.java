package dev.bobbin.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The list from which {@code java -Xshare:dump} makes an archive. It can have one class of each name, after those that it extends. */
final class ClassList {
    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<String, Class<?>> ofBundles = new HashMap<>();
    private final Set<Class<?>> available;
    private final String jar;
    private final List<String> lines = new ArrayList<>();

    /**
     * The JVM lists the JDK's classes and those on the class path. It leaves the others out, or may name a jar that lacks them.
     *
     * @param loaded the lines from {@code -XX:DumpLoadedClassList}
     * @param fromBundles the classes to add, no two of one name
     * @param jar where those are, without white space
     */
    static List<String> of(List<String> loaded, Set<Class<?>> fromBundles, String jar) {
        ClassList list = new ClassList(fromBundles, jar);
        for (String line : loaded) {
            String[] words = line.split(" ", -1);
            if (line.startsWith("@")) {
                if (words[0].equals("@lambda-form-invoker") || list.ids.containsKey(words[1])) {
                    list.lines.add(line);
                }
            } else if (!line.startsWith("#") && !line.contains(" source: ")) {
                list.addBuiltIn(words[0]);
            }
        }
        fromBundles.forEach(list::add);
        return list.lines;
    }

    private ClassList(Set<Class<?>> available, String jar) {
        this.available = available;
        this.jar = jar;
    }

    private void addBuiltIn(String name) {
        if (!ids.containsKey(name)) {
            append(name, "");
        }
    }

    /** Returns whether it is in the list now. */
    private boolean add(Class<?> type) {
        String name = nameOf(type);
        if (!available.contains(type)) {
            return isBuiltIn(type) && ids.containsKey(name) && !ofBundles.containsKey(name);
        }
        Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
        if (!ids.containsKey(name)
                && add(parent)
                && Stream.of(type.getInterfaces()).allMatch(this::add)) {
            String interfaces = Stream.of(type.getInterfaces())
                    .map(each -> " " + ids.get(nameOf(each)))
                    .collect(Collectors.joining());
            append(
                    name,
                    " super: " + ids.get(nameOf(parent)) + (interfaces.isEmpty() ? "" : " interfaces:" + interfaces)
                            + " source: " + jar);
            ofBundles.put(name, type);
        }
        return type.equals(ofBundles.get(name));
    }

    private void append(String name, String more) {
        lines.add(name + " id: " + ids.size() + more);
        ids.put(name, ids.size());
    }

    private static boolean isBuiltIn(Class<?> type) {
        return type.getModule().isNamed() || ClassLoader.getSystemClassLoader().equals(type.getClassLoader());
    }

    static String nameOf(Class<?> type) {
        return type.getName().replace('.', '/');
    }
}
