package dev.bobbin.scheduler.capacity;

/** The settings of a queue that takes applications. */
record LeafSettings(
        Ordering ordering,
        UserLimit users,
        MasterResourceLimit masters,
        ParallelLimit parallel,
        SubmissionLimit submissions,
        PriorityRights priorities) {}
