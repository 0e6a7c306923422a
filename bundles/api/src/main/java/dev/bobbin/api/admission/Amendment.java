package dev.bobbin.api.admission;

import java.time.Duration;
import java.util.Objects;

/** One change to a submission. Its user, its access lists and what it runs cannot be changed. */
public sealed interface Amendment {
    /** Asks for another queue. */
    record SetQueue(String queue) implements Amendment {
        public SetQueue {
            Objects.requireNonNull(queue);
        }
    }

    /** Asks for another priority. */
    record SetPriority(int priority) implements Amendment {}

    /** Sets the label for asks that have none. */
    record SetPartition(String partition) implements Amendment {
        public SetPartition {
            Objects.requireNonNull(partition);
        }
    }

    /** Has the application killed this long after its submission, or at its queue's maximum if that is sooner. */
    record SetLifetime(Duration lifetime) implements Amendment {
        public SetLifetime {
            if (lifetime.compareTo(Duration.ofSeconds(1)) < 0 || lifetime.toDays() > 36_500) {
                throw new IllegalArgumentException("A lifetime is from a second to a hundred years, not " + lifetime);
            }
        }
    }

    /** Adds an application tag. */
    record AddTag(String tag) implements Amendment {
        public AddTag {
            Objects.requireNonNull(tag);
        }
    }

    /** Removes an application tag, if it is there. */
    record RemoveTag(String tag) implements Amendment {
        public RemoveTag {
            Objects.requireNonNull(tag);
        }
    }
}
