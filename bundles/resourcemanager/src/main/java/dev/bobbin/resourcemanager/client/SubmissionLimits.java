package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import java.util.Locale;

/** Bounds one submission. {@link Backlog} bounds them together. */
final class SubmissionLimits {
    private static final String MAX_TAGS = "yarn.resourcemanager.application.max-tags";
    private static final String MAX_TAG_LENGTH = "yarn.resourcemanager.application.max-tag.length";
    private static final int LARGEST_BYTES = 1 << 20;
    private static final int LONGEST_NAME = 10_000;
    private static final int LONGEST_QUEUE = 1024;

    private final long maxTags;
    private final long maxTagLength;

    SubmissionLimits(Settings settings) {
        maxTags = settings.integer(MAX_TAGS, 10, 0, Integer.MAX_VALUE);
        maxTagLength = settings.integer(MAX_TAG_LENGTH, 100, 0, Integer.MAX_VALUE);
    }

    void check(Submission submission) {
        requireAtMost(LARGEST_BYTES, submission.payload().size(), "A submission can have up to %d bytes, not %d.");
        requireAtMost(
                LONGEST_NAME,
                submission.name().length(),
                "An application's name can have up to %d characters, not %d.");
        requireAtMost(
                LONGEST_QUEUE,
                Math.max(
                        submission.queue().length(),
                        submission.partition().orElse("").length()),
                "A queue or a label can have up to %d characters, not %d.");
        requireAtMost(maxTags, submission.tags().size(), "An application may have %d tags (" + MAX_TAGS + "), not %d");
        for (String tag : submission.tags()) {
            requireAtMost(maxTagLength, tag.length(), "A tag may have %d characters (" + MAX_TAG_LENGTH + "), not %d");
            if (!tag.chars().allMatch(character -> character >= ' ' && character <= '~')) {
                throw new KernelException(
                        Fault.INVALID_REQUEST, "The tag '" + tag + "' has characters other than printable ASCII");
            }
        }
    }

    private static void requireAtMost(long limit, int size, String refusal) {
        if (size > limit) {
            throw new KernelException(Fault.INVALID_REQUEST, String.format(Locale.ROOT, refusal, limit, size));
        }
    }
}
