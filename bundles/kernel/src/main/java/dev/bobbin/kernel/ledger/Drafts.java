package dev.bobbin.kernel.ledger;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Entries that are only being tried, each with the way to take it back. Policies are consulted while such entries stand,
 * so a thread may be lost in between; it cleans up nothing, and its successor calls {@link #discardAll}.
 */
public final class Drafts {
    private final Deque<Runnable> undoLog = new ArrayDeque<>();

    /** Notes how to take back an entry that has just been made. */
    public void note(Runnable undo) {
        undoLog.push(undo);
    }

    /** Does some work, and takes back what it has noted. */
    public <T> T tentatively(Supplier<T> work) {
        int mark = undoLog.size();
        T result;
        try {
            result = work.get();
        } catch (RuntimeException e) {
            discardTo(mark);
            throw e;
        }
        discardTo(mark);
        return result;
    }

    /** Does some work, and lets its entries stand if it returns true. */
    public boolean keepIf(BooleanSupplier work) {
        int mark = undoLog.size();
        return tentatively(() -> {
            boolean keeps = work.getAsBoolean();
            while (keeps && undoLog.size() > mark) {
                undoLog.pop();
            }
            return keeps;
        });
    }

    public void discardAll() {
        discardTo(0);
    }

    private void discardTo(int mark) {
        while (undoLog.size() > mark) {
            undoLog.pop().run();
        }
    }
}
