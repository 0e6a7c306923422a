package dev.bobbin.kernel.guard;

import dev.bobbin.api.plugin.PolicyHost;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The {@link PolicyHost#state} of one instance of a policy. Its successor gets a copy, so an instance that is refused, or whose
 * thread is abandoned, changes nothing. Such a thread may still be here, which is why there is a lock.
 */
final class BoundedState extends AbstractMap<String, String> {
    private final Map<String, String> entries = new LinkedHashMap<>();
    private int characters;
    private boolean isSealed;
    private boolean hasChanged;

    BoundedState(Map<String, String> recorded) {
        recorded.forEach((key, value) -> characters += sizeOf(key, value));
        entries.putAll(recorded);
    }

    /** Stands in for a state that has been dropped, until that has been recorded. */
    static BoundedState emptied() {
        BoundedState state = new BoundedState(Map.of());
        state.hasChanged = true;
        return state;
    }

    /** Whether it holds nothing, and has no change to record. */
    boolean isBlank() {
        return characters == 0 && !hasChanged;
    }

    private static int sizeOf(String key, @Nullable String value) {
        return value == null ? 0 : key.length() + value.length() + PolicyHost.ENTRY_OVERHEAD;
    }

    int characters() {
        return characters;
    }

    /** An instance's own, which has yet to be recorded if this one has. */
    BoundedState copy() {
        synchronized (entries) {
            BoundedState copy = new BoundedState(entries);
            copy.hasChanged = hasChanged;
            return copy;
        }
    }

    Map<String, String> contents() {
        synchronized (entries) {
            return Collections.unmodifiableMap(new LinkedHashMap<>(entries));
        }
    }

    /** Whether it has changed since the last call. */
    boolean takeChange() {
        synchronized (entries) {
            boolean had = hasChanged;
            hasChanged = false;
            return had;
        }
    }

    /** Refuses all changes from now on. */
    void seal() {
        synchronized (entries) {
            isSealed = true;
        }
    }

    /** Accounts for a change that is about to be made, or refuses it. */
    private void admit(int growth) {
        if (isSealed) {
            throw new IllegalStateException("The state of a policy cannot be changed once it is out of force");
        }
        if (growth > PolicyHost.MAX_STATE - characters) {
            throw new IllegalStateException("The state of a policy holds " + PolicyHost.MAX_STATE
                    + " characters, and this one would have " + ((long) characters + growth));
        }
        characters += growth;
        hasChanged = true;
    }

    @Override
    public @Nullable String get(Object key) {
        synchronized (entries) {
            return entries.get(key);
        }
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable String put(String key, String value) {
        synchronized (entries) {
            admit(sizeOf(key, Objects.requireNonNull(value)) - sizeOf(key, entries.get(key)));
            String former = entries.remove(key);
            entries.put(key, value);
            return former;
        }
    }

    @Override
    public @Nullable String remove(Object key) {
        synchronized (entries) {
            if (key instanceof String text && entries.containsKey(text)) {
                admit(-sizeOf(text, entries.get(text)));
            }
            return entries.remove(key);
        }
    }

    @Override
    public void replaceAll(BiFunction<? super String, ? super String, ? extends String> change) {
        contents().forEach((key, value) -> put(key, change.apply(key, value)));
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return entries.size();
            }

            @Override
            public Iterator<Entry<String, String>> iterator() {
                return new Cursor();
            }
        };
    }

    private final class Cursor implements Iterator<Entry<String, String>> {
        private final Iterator<Entry<String, String>> rest = entries.entrySet().iterator();
        private @Nullable Entry<String, String> last;

        @Override
        public boolean hasNext() {
            return rest.hasNext();
        }

        @Override
        public Entry<String, String> next() {
            last = new SimpleImmutableEntry<>(rest.next());
            return last;
        }

        @Override
        public void remove() {
            if (last == null) {
                throw new IllegalStateException("There is no entry to remove");
            }
            synchronized (entries) {
                admit(-sizeOf(last.getKey(), last.getValue()));
                rest.remove();
                last = null;
            }
        }
    }
}
