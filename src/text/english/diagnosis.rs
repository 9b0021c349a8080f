use crate::text::Phrase;

messages! {
    /// Why a Spark job is slow.
    Diagnosis {
        Question => "Why is this job slow?",
        Choose => "Look at the timeline, and choose a possible cause. JoinScope checks it against this run.",
        Skew => "Skew",
        Spill => "Spill",
        FewPartitions => "Too few partitions",
        ManyPartitions => "Too many partitions",
        MissedBroadcast => "Missed broadcast",
        Miniature => "See a miniature",
        UsePartitions { partitions: u32 } => "Use {partitions} partitions",
        UseAdaptive => "Turn on adaptive execution",
        UseBroadcast => "Add a broadcast hint",
        IsBroadcast => "*No.* This is a broadcast join, so it has no shuffle and no sort.",
        NotSplit => "Adaptive execution splits only a partition of over five times the median size, and only if several mappers wrote it.",
        NothingSpills => "*No.* Every sort fits in its task’s memory.",
        SkewedTaskSpills { size: String } => "*Yes.* The skewed task spills {size}, so cure the skew first.",
        Spills { tasks: usize, size: String } => "*Yes.* Sorts spill {size} in {tasks:task/tasks}. Smaller partitions fit in memory.",
        EnoughTasks { tasks: usize, cores: u32 } => "*No.* The join has {tasks:task/tasks} for {cores:core/cores}.",
        TooFewTasks { tasks: usize, cores: u32 } => "*Yes.* The join has only {tasks:task/tasks} for {cores} cores, so the other cores are idle.",
        StartUpIsSmall { percent: u64, tasks: usize } => "*No.* Starting the {tasks:join task/join tasks} takes {percent}% of their time.",
        TooManyTasks { percent: u64, tasks: usize } => "*Yes.* Starting the {tasks} join tasks takes {percent}% of their time.",
        CannotBroadcast => "*No.* This join keeps the unmatched rows of both tables, so Spark cannot broadcast either.",
        TooLargeToBroadcast { table: String, size: String } => "*No.* {table} has {size}, which is too large to copy to every task.",
        CouldBroadcast { table: String, size: String, shuffled: String } => "*Yes.* {table} has only {size} and fits in a task’s memory, but the job shuffles {shuffled}.",
        UseSalts { salts: u32 } => "Give the hot key {salts} salts",
        IsEven { times: String, tasks: usize } => "*No.* The largest of the {tasks} join tasks with rows has only {times} times their mean number of rows.",
        IsHarmless { times: String } => "*No.* One join task has {times} times the mean number of rows, but the other cores have work while it runs.",
        IsSkewed { times: String, tasks: usize } => "*Yes.* One of the {tasks} join tasks has {times} times the mean number of rows, and the stage waits for it.",
        HotKeys { keys: Phrase } => "Hot keys: {keys}.",
        KeyShare { key: String, percent: u64, table: String } => "*{key}* ({percent}% of {table})",
        SetNullsAside => "A NULL key cannot match, so you can also filter those rows out before the join, and add them back with UNION ALL.",
    }
}
