messages! {
    /// The Hive lessons.
    HiveLesson {
        PruneTitle => "Partition pruning",
        PruneQuestion => "The query wants only the orders of March. How can Hive avoid reading the rest?",
        PruneDirectory => "A Hive *partition* is a directory for each value of a column. The month is in its name, so no file needs opening to rule it out.",
        PruneRead => "This is the only one of the 4 pages of orders to be read, and every row on it is wanted.",
        PruneTakeaway => "Pruning cut 6 IOs to 3. It works only for a filter on the partition column, so partition by what queries filter on, such as the date.",
        PruneTry => "Store orders unpartitioned",
        PruneTried => "March could now be anywhere, so all 4 pages are read, and 6 of the 8 rows are thrown away.",

        SmallTitle => "Too many small files",
        SmallQuestion => "If partitions save reads, why not have one for every customer?",
        SmallTasks => "Each file gets a mapper, and each mapper its own copy: 4 tasks for 8 orders. On a cluster, starting a task takes longer than such work.",
        SmallPages => "This page has room for 4 rows and holds 2, since directories cannot share a file. Orders takes 4 pages where 2 would do.",
        SmallTakeaway => "Fine partitions mean small files: 8 IOs here, 3 unpartitioned. By default Hive will not make over 100 partitions on a node. For a column of many values, use buckets.",
        SmallTry => "Use 2 buckets instead",
        SmallTried => "A *bucket* is a file chosen by hashing the key. There are 2 however many customers come, and the pages of orders are full again.",

        BucketTitle => "The bucket map join",
        BucketQuestion => "Customers is too big for a mapper’s memory. How can a map-side join still work?",
        BucketHalf => "Both tables were stored in files, called *buckets*, by key mod 2. Even keys can only match even keys, so half of customers will do.",
        BucketFits => "Each mapper holds 1 page of customers, not 2. The hashing that a shuffle would do was done once, when the tables were written.",
        BucketTakeaway => "A mapper needs room for a bucket, not a table. Each page was read once, 6 IOs in all, and each customer was sent to a single mapper.",
        BucketTry => "Give customers 3 buckets",
        BucketTried => "It is refused: key mod 2 says nothing about key mod 3, so the buckets no longer pair up. With 4 buckets they would.",

        MergeTitle => "The sort-merge-bucket join",
        MergeQuestion => "What if even a single bucket is too big for a mapper’s memory?",
        MergeStream => "No hash table is built. Each bucket was sorted when it was written, so a page of each is all that the mapper needs.",
        MergeApart => "The even keys are done, and the odd keys need nothing from them. On a cluster these 2 merges run at the same time.",
        MergeTakeaway => "8 IOs, a read for each page, in 3 frames however large the buckets. The price was paid at load time: both tables bucketed alike, and sorted.",
        MergeTry => "Use a bucket map join",
        MergeTried => "It is refused: a hash table must hold a whole bucket of 2 pages, which takes 4 frames. The merge managed with 3.",

        JoinedTitle => "Store it already joined",
        JoinedQuestion => "Why are Hive tables so often denormalised, that is, stored already joined?",
        JoinedWide => "A joined row is wider, so a page holds 1, not 2. That is the price: the two tables took only 6 pages when apart.",
        JoinedRepeat => "Bo’s name is stored again with each of his orders. Changing it means rewriting them all, so this suits data that seldom changes.",
        JoinedTakeaway => "8 IOs and no network, against 18 IOs and 12 records sent for a reduce-side join. Denormalising spends disk space to save a shuffle in every query.",
        JoinedTry => "Join at read time",
        JoinedTried => "The tables are smaller apart, but all 12 rows are now written, sent and read again, each time that the query runs.",
    }
}
