messages! {
    /// How a textbook answer is reached, and why a run differs from it.
    Working {
        Blocks => "A block is B − 2 = {0:page/pages}, so there are ⌈{1} / {0}⌉ = {2:block/blocks}.",
        Scans => "The outer table is read once ({0:page/pages}), and the inner is scanned {1:time/times} at {2:page/pages} a scan.",
        GivenCost => "C = {0}, as given.",
        ClusteredCost => "C = {0:index level/index levels} + {1:data page/data pages} = {2}. The index is clustered, so a key's rows share pages.",
        UnclusteredCost => "C = {0:index level/index levels} + {1:data page/data pages} = {2}. The index is unclustered, so each match is a page of its own.",
        SortMerge => "sort R + sort S + M + N",
        NoSort => "{0} needs no sort.",
        Sort => "Runs of {0}: {1}. That is {2:pass/passes} × 2 × {3:page/pages} = {4}.",
        FusedSort => "Runs of {0}: {1}, which the join reads directly. That is {2:pass/passes} × 2 × {3:page/pages} = {4}.",
        PartitionsFit => "Each of {0} partitions of the smaller table has about {1:page/pages}, which fits in B − 2 = {2}.",
        PartitionsTooLarge => "Each of {0} partitions of the smaller table has about {1:page/pages}, more than B − 2 = {2}. With {3} partitioning passes, expect about {4}.",
        HybridIsGrace => "Partitioning leaves no frame for a share in memory, so this is GRACE.",
        HybridFits => "The left table fits in B − 2 frames, so nothing is written.",
        HybridShare => "With p = {0:partition/partitions} on disk, B − 2 − p = {1} of the left table's {2} pages stay in memory.",

        NullKeys => "rows dropped for a null key",
        BloomFilter => "rows dropped by the Bloom filter",
        PartFilledPages => "part-filled pages",
        FurtherPasses => "further partitioning passes",
        BuildingIndex => "building the index",
        ReadAgain => "pages read again",
        Fetched => "left pages fetched by row id",
        FurtherLeaves => "keys that continue in another leaf",
        MoreDataPages => "lookups with more data pages than C assumes",
        FewerDataPages => "lookups with fewer data pages than C assumes",
        KeptInMemory => "pages kept in the buffer pool",
        ResidentShare => "share kept in memory, against the formula's",
        MergeStopped => "pages the merge never needed",
        EmptyPartner => "partitions whose partner is empty",
    }
}
