messages! {
    /// How a textbook answer is reached, and why a run differs from it.
    Working {
        Blocks { block: u64, pages: u64, blocks: u64 } => "A block is B − 2 = {block:page/pages}, so there are ⌈{pages} / {block}⌉ = {blocks:block/blocks}.",
        Scans { outer: u64, scans: u64, inner: u64 } => "The outer table is read once ({outer:page/pages}), and the inner is scanned {scans:time/times} at {inner:page/pages} a scan.",
        GivenCost { cost: String } => "C = {cost}, as given.",
        ClusteredCost { levels: u64, data_pages: u64, cost: String } => "C = {levels:index level/index levels} + {data_pages:data page/data pages} = {cost}. The index is clustered, so a key's rows share pages.",
        UnclusteredCost { levels: u64, data_pages: u64, cost: String } => "C = {levels:index level/index levels} + {data_pages:data page/data pages} = {cost}. The index is unclustered, so each match is a page of its own.",
        SortMerge => "sort R + sort S + M + N",
        NoSort { table: String } => "{table} needs no sort.",
        Sort { table: String, runs: String, passes: usize, pages: u64, io: u64 } => "Runs of {table}: {runs}. That is {passes:pass/passes} × 2 × {pages:page/pages} = {io}.",
        FusedSort { table: String, runs: String, passes: usize, pages: u64, io: u64 } => "Runs of {table}: {runs}, which the join reads directly. That is {passes:pass/passes} × 2 × {pages:page/pages} = {io}.",
        PartitionsFit { partitions: u64, pages: u64, room: u64 } => "Each of {partitions} partitions of the smaller table has about {pages:page/pages}, which fits in B − 2 = {room}.",
        PartitionsTooLarge { partitions: u64, pages: u64, room: u64, passes: u64, io: u64 } => "Each of {partitions} partitions of the smaller table has about {pages:page/pages}, more than B − 2 = {room}. With {passes} partitioning passes, expect about {io}.",
        HybridIsGrace => "Partitioning leaves no frame for a share in memory, so this is GRACE.",
        HybridFits => "The left table fits in B − 2 frames, so nothing is written.",
        HybridShare { partitions: u32, resident: u32, pages: u32 } => "With p = {partitions:partition/partitions} on disk, B − 2 − p = {resident} of the left table's {pages} pages stay in memory.",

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
