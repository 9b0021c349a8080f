messages! {
    /// The Spark lessons.
    SparkLesson {
        MergeTitle => "Spark’s sort-merge join",
        MergeQuestion => "What does Spark do with a join when it may not broadcast (copy to every task) either table?",
        MergeExchange => "An *Exchange* is Spark’s shuffle. As in MapReduce, every row is written to local disk before it crosses the network.",
        MergeSort => "The Exchange brought equal keys to one task, but in no order. That is why the plan has a Sort above each Exchange.",
        MergeRewind => "This is the same merge as on a single machine, rewind and all. It holds only the customers with the current key.",
        MergeTakeaway => "Exchange, Sort, SortMergeJoin: all 12 rows are shuffled, for 18 IOs. It is Spark’s default for large tables, because neither has to fit in memory.",
        MergeTry => "Use 3 partitions",
        MergeTried => "More partitions mean more tasks, but not always even ones: these get 3, 0 and 9 rows.",

        BroadcastTitle => "Spark’s broadcast join",
        BroadcastQuestion => "How does Spark decide to copy a table to every task, instead of shuffling both?",
        BroadcastChoice => "Spark chose before reading a row, from size alone: 24 bytes against a threshold of 50. The real default is 10 MB.",
        BroadcastCopy => "Only the small table travels. All 8 orders stay where they are, and nothing is written to disk.",
        BroadcastTakeaway => "6 IOs, against 18 with a shuffle. But every machine must hold the whole small table in memory, which is what the threshold guards.",
        BroadcastTry => "Lower the threshold to 20 bytes",
        BroadcastTried => "At 24 bytes, customers now counts as large. The same query gets another plan, with 2 Exchanges and 2 Sorts.",

        HashTitle => "Spark’s shuffled hash join",
        HashQuestion => "After the shuffle, does a task really have to sort its rows?",
        HashBuild => "The plan has no Sort. Each task builds a hash table on its own share of customers: 2 of the 4 rows.",
        HashProbe => "Orders probe just as they arrived. This is GRACE hash join on a cluster, with a task for each pair of partitions.",
        HashTakeaway => "The same shuffle and the same 18 IOs as sort-merge, without the sorting. But each partition’s hash table must fit in memory, so Spark prefers to sort.",
        HashTry => "Use a single partition",
        HashTried => "One task must now hold all 4 customers, not 2. The number of partitions decides whether the hash tables fit.",

        BucketedTitle => "Buckets remove an Exchange",
        BucketedQuestion => "A table is joined on the same key every day. Must Spark shuffle it every time?",
        BucketedExchange => "The plan has 1 Exchange, not 2. Spark moves only the table that is not bucketed, and takes the partition count from the one that is.",
        BucketedSort => "The Sort is still there. A bucket says which task a row belongs to, not in what order the rows come.",
        BucketedTakeaway => "Bucketing is a shuffle done once, when the table is written. Only 4 of the 12 rows crossed the network, and 18 IOs fell to 10.",
        BucketedTry => "Bucket customers too",
        BucketedTried => "With 2 buckets on both sides, the last Exchange disappears. Nothing is written or sent, though both Sorts remain.",
    }
}
