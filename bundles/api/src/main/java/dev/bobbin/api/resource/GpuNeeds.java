package dev.bobbin.api.resource;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a container requires of its GPUs. A submitter states it in the tags of an application, or of a scheduling request.
 *
 * @param model empty for any. Only its letters and digits count, in either case, and {@code *} stands for any text
 * @param memoryMb the least that each GPU must have
 * @param isLinked whether all must be of one {@link GpuPool#linkGroup}
 */
public record GpuNeeds(String model, long memoryMb, boolean isLinked) {
    /** Any GPUs will do. */
    public static final GpuNeeds NONE = new GpuNeeds("", 0, false);

    /** What the tags begin with. */
    public static final String TAG_PREFIX = "bobbin.gpu-";

    private static final String MODEL = TAG_PREFIX + "model=";
    private static final String MEMORY = TAG_PREFIX + "memory-mb=";
    private static final String LINKED = TAG_PREFIX + "linked";

    /**
     * Reads {@code bobbin.gpu-model=NAME}, {@code bobbin.gpu-memory-mb=N} and {@code bobbin.gpu-linked}.
     *
     * @throws IllegalArgumentException if another tag begins like these, or one is malformed or given twice
     */
    public static GpuNeeds of(Collection<String> tags) {
        GpuNeeds needs = NONE;
        for (String tag : tags) {
            needs = tag.startsWith(TAG_PREFIX) ? needs.with(tag) : needs;
        }
        return needs;
    }

    private GpuNeeds with(String tag) {
        String value = tag.substring(tag.indexOf('=') + 1);
        if (tag.startsWith(MODEL) && !plain(value).isEmpty() && model.isEmpty()) {
            return new GpuNeeds(value, memoryMb, isLinked);
        }
        if (tag.startsWith(MEMORY) && value.matches("[1-9]\\d{0,8}") && memoryMb == 0) {
            return new GpuNeeds(model, Long.parseLong(value), isLinked);
        }
        if (tag.equals(LINKED)) {
            return new GpuNeeds(model, memoryMb, true);
        }
        throw new IllegalArgumentException("the tag '" + tag + "' must be " + MODEL + "NAME, " + MEMORY
                + "N with a positive number, or " + LINKED + ", and each may be given once");
    }

    /** The tags that say this. */
    public Set<String> tags() {
        Set<String> tags = new HashSet<>();
        if (!model.isEmpty()) {
            tags.add(MODEL + model);
        }
        if (memoryMb != 0) {
            tags.add(MEMORY + memoryMb);
        }
        if (isLinked) {
            tags.add(LINKED);
        }
        return tags;
    }

    /** Whether any GPUs will do. */
    public boolean isNone() {
        return model.isEmpty() && memoryMb == 0 && !isLinked;
    }

    /** Whether the GPUs of a pool can be among the container's. */
    public boolean accepts(GpuPool pool) {
        return pool.memoryMb() >= memoryMb
                && !(isLinked && pool.linkGroup().isEmpty())
                && (model.isEmpty() || matches(plain(pool.model())));
    }

    private boolean matches(String name) {
        String[] parts = plain(model).split("\\*", -1);
        if (parts.length == 1 || !name.startsWith(parts[0])) {
            return name.equals(parts[0]);
        }
        int end = parts[0].length();
        for (int part = 1; part < parts.length - 1; part++) {
            int start = name.indexOf(parts[part], end);
            if (start < 0) {
                return false;
            }
            end = start + parts[part].length();
        }
        return name.substring(end).endsWith(parts[parts.length - 1]);
    }

    private static String plain(String text) {
        StringBuilder plain = new StringBuilder();
        text.codePoints()
                .filter(each -> each == '*' || Character.isLetterOrDigit(each))
                .forEach(each -> plain.appendCodePoint(Character.toLowerCase(each)));
        return plain.toString();
    }

    /** As in "linked GPUs of the model Tesla-V100 with at least 16000 MB". */
    @Override
    public String toString() {
        List<String> words = new ArrayList<>(List.of(isLinked ? "linked GPUs" : "GPUs"));
        if (!model.isEmpty()) {
            words.add("of the model " + model);
        }
        if (memoryMb != 0) {
            words.add("with at least " + memoryMb + " MB");
        }
        return String.join(" ", words);
    }
}
