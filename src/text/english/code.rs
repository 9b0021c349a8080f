listings! {
    english,
    SimpleLoops {
        Start => "for each row r of R:",
        Inner => "  for each page of S:",
        EachRow => "    for each row s in the page:",
        Compare => "      if {test}:",
        Emit => "        emit (r, s)",
        Meet => "        {emit_in_full}",
        Stop => "    if r matched: stop the scan",
        UnmatchedLeft => "  if no match: {unmatched}",
        EachUnmatchedRight => "for each unmatched row s of S:",
        UnmatchedRight => "  emit (NULL, s)",
    }
    PageLoops {
        Start => "for each page of R:",
        Inner => "  for each page of S:",
        EachRow => "    for each pair (r, s) in them:",
        Compare => "      if {test}:",
        Emit => "        emit (r, s)",
        Meet => "        {emit_in_full}",
        Stop => "    if every r matched: stop scan",
        EachUnmatchedLeft => "  for each unmatched r:",
        UnmatchedLeft => "    {unmatched}",
        EachUnmatchedRight => "for each unmatched row s of S:",
        UnmatchedRight => "  emit (NULL, s)",
    }
    BlockLoops {
        Start => "for each {$room} pages of R:",
        Inner => "  for each page of S:",
        EachRow => "    for each pair (r, s) in them:",
        Compare => "      if {test}:",
        Emit => "        emit (r, s)",
        Meet => "        {emit_in_full}",
        Stop => "    if every r matched: stop scan",
        EachUnmatchedLeft => "  for each unmatched r:",
        UnmatchedLeft => "    {unmatched}",
        EachUnmatchedRight => "for each unmatched row s of S:",
        UnmatchedRight => "  emit (NULL, s)",
    }
    FallbackLoops {
        Start => "for each {$room} outer pages:",
        Inner => "  for each inner (larger) page:",
        EachRow => "    for each pair (r, s) in them:",
        Compare => "      if {test}:",
        Emit => "        emit (r, s)",
        Meet => "        {emit_in_full}",
        Stop => "    if every r matched: stop scan",
        ScanUnmatched => "emit unmatched preserved rows",
    }
    CollectEntries {
        Start => "for each page of S:",
        Copy => "  copy each (key, row id)",
        Write => "  if output is full: write it",
    }
    BuildTree {
        Start => "for each node of a level:",
        Copy => "  copy its last key to the parent",
        Write => "  if output is full: write it",
    }
    Lookups {
        Start => "for each row r of R:",
        Root => "  node ← the root",
        Descend => "  follow r’s key down to a leaf",
        Leaf => "  find the key’s row ids there",
        Fetch => "  for each page with such a row:",
        Emit => "    emit (r, s) for each match",
        Test => "    if ON fails: skip the pair",
        Meet => "    on a match: {emit}",
        Stop => "  stop at the first match",
        UnmatchedLeft => "  if no match: {unmatched}",
    }
    HashLookups {
        Start => "for each row r of R:",
        Root => "  for each page of r’s bucket:",
        Leaf => "    find the key’s row ids there",
        Fetch => "  for each page with such a row:",
        Emit => "    emit (r, s) for each match",
        Test => "    if ON fails: skip the pair",
        Meet => "    on a match: {emit}",
        Stop => "  stop at the first match",
        UnmatchedLeft => "  if no match: {unmatched}",
    }
    MakeRuns {
        Start => "while pages are left:",
        Read => "  read up to {$B} pages",
        Sort => "  sort their rows in memory",
        Write => "  write them as a sorted run",
    }
    MergeRuns {
        Start => "for each group of {$B} − 1 runs:",
        Read => "  read one page of each run",
        EachRow => "  while rows are left:",
        Copy => "    move smallest row to output",
        Write => "    if output is full: write it",
        ReadNext => "    if a frame is empty: refill",
    }
    Merge {
        Start => "while R and S have rows:",
        LeftLags => "  if r.key < s.key: advance r",
        RightLags => "  elif r.key > s.key: advance s",
        Mark => "  else: mark ← s",
        Emit => "    while equal: emit, advance s",
        Group => "    for each s with r’s key:",
        Test => "      if ON fails: skip the pair",
        Meet => "      {emit}",
        Stop => "      stop at the first match",
        NextLeft => "    advance r",
        Rewind => "    if r.key = mark.key: rewind s",
        ScanGroupForUnmatched => "    if s unmatched: rewind, emit",
        EmitUnmatched => "  emit if unmatched and preserved",
        Rest => "scan the rest of a preserved side",
    }
    ExistenceMerge {
        Start => "while R and S have rows:",
        LeftLags => "  if r.key < s.key: advance r",
        UnmatchedLeft => "    if unmatched: {unmatched}",
        RightLags => "  elif r.key > s.key: advance s",
        Meet => "  else: {emit}, advance r",
        Rest => "emit the rest of R",
    }
    Hash {
        Build => "for each row r of R:",
        Insert => "  put r in bucket hash(r)",
        Rehash => "  if too full: grow and rehash",
        Stream => "for each row s of S:",
        Probe => "  probe bucket hash(s)",
        Emit => "  emit (r, s) for each match",
        Test => "  if ON fails: skip the pair",
        Meet => "  on a match: {emit}",
        UnmatchedRight => "  if no match: emit (NULL, s)",
        UnmatchedLeft => "for unmatched r: {unmatched}",
    }
    HashWithBloom {
        Build => "for each row r of R:",
        Insert => "  put r in bucket hash(r)",
        BloomAdd => "  set r’s Bloom filter bits",
        Stream => "for each row s of S:",
        BloomTest => "  if a bit for s is 0: skip s",
        Probe => "  probe bucket hash(s)",
        Emit => "  emit (r, s) for each match",
        Test => "  if ON fails: skip the pair",
        Meet => "  on a match: {emit}",
        UnmatchedRight => "  if no match: emit (NULL, s)",
        UnmatchedLeft => "for unmatched r: {unmatched}",
    }
    SimpleHash {
        Build => "for each {$refill} pages of R:",
        Insert => "  put each r in bucket hash(r)",
        Stream => "  for each row s of S:",
        Probe => "    probe bucket hash(s)",
        Emit => "    emit (r, s) for each match",
        Test => "    if ON fails: skip the pair",
        Meet => "    on a match: {emit}",
        UnmatchedRight => "    never matched: emit (NULL, s)",
        UnmatchedLeft => "  for unmatched r: {unmatched}",
    }
    Partition {
        Start => "for each page of R, then of S:",
        EachRow => "  for each row with non-NULL key:",
        Route => "    p ← hash(key), add to frame p",
        Write => "    if frame p is full: write it",
        Flush => "write the partly filled frames",
    }
    HybridPartition {
        Start => "for each page of R, then of S:",
        EachRow => "  for each row with non-NULL key:",
        Route => "    p ← hash(key), add to frame p",
        Write => "    if p > 0 and full: write it",
        Flush => "write the partly filled frames",
        Probe => "S rows with p = 0: probe directly",
        ScanUnmatched => "emit unmatched preserved (p = 0)",
    }
    Split {
        Start => "for each pair that is too big:",
        EachRow => "  for each row of both sides:",
        Route => "    p ← new hash(key), add to p",
        Write => "    if frame p is full: write it",
        Flush => "  write the partly filled frames",
    }
    JoinPairs {
        Start => "for each pair of partitions:",
        Build => "  read the smaller side",
        Insert => "    put each row in its bucket",
        Stream => "  read the larger side",
        Probe => "    probe each row’s bucket",
        Emit => "    emit each match",
        Test => "    if ON fails: skip the pair",
        Meet => "    on a match: {emit}",
        EmitUnmatched => "    no match: emit if preserved",
        ScanUnmatched => "  emit unmatched preserved rows",
    }
    Map {
        Start => "for each row of the input split:",
        Map => "  emit (key, (tag, row))",
        Route => "  reducer ← hash(key) mod n",
        Sort => "sort by reducer, then key",
        Write => "write a segment per reducer",
    }
    CompositeMap {
        Start => "for each row of the input split:",
        Map => "  emit ((key, tag), row)",
        Route => "  reducer ← Partitioner",
        Sort => "sort by reducer, SortComparator",
        Write => "write a segment per reducer",
    }
    Shuffle {
        Start => "for each reducer:",
        Inner => "  for each mapper’s segment:",
        Read => "    read it",
        Send => "    copy it over the network",
        Sort => "  merge the segments",
    }
    BufferingReduce {
        Start => "reduce(key, values):",
        EachRow => "  for each value v:",
        Hold => "    buffer v",
        EachHeld => "    for each buffered row w",
        OtherTable => "    from the other table:",
        Emit => "      emit (v, w)",
        Test => "      if ON fails: skip the pair",
        Meet => "      on a match: {emit}",
        ScanUnmatched => "  emit unmatched preserved rows",
    }
    StreamingReduce {
        Start => "reduce(key, values):",
        EachRow => "  for each value v:",
        Hold => "    if v’s tag is B: buffer v",
        EachHeld => "    else for each buffered b:",
        Emit => "      emit (v, b)",
        Test => "      if ON fails: skip the pair",
        Meet => "      on a match: {emit}",
        UnmatchedLeft => "    if no match: {unmatched}",
        UnmatchedRight => "  for unmatched b: emit (NULL, b)",
    }
    OneBReduce {
        Start => "reduce(key, values):",
        EachRow => "  for each value v:",
        Hold => "    if v’s tag is B: b = v",
        Emit => "      emit (a, b) per buffered a",
        NextLeft => "      empty the buffer",
        EachHeld => "    else if b: emit (v, b)",
        Insert => "    else buffer v",
        ScanUnmatched => "  emit unmatched preserved rows",
    }
    OneBStreamingReduce {
        Start => "reduce(key, values):",
        EachRow => "  for each value v:",
        Hold => "    if v’s tag is B: b = v",
        EachHeld => "    else if b is set:",
        Emit => "      emit (v, b)",
        ScanUnmatched => "  emit unmatched preserved rows",
    }
    MapSide {
        Send => "copy S to every mapper",
        Build => "setup():",
        Insert => "  load S into a hash table",
        Stream => "map(r), for each row of R:",
        Probe => "  probe with r’s key",
        Emit => "  emit (r, s) for each match",
        Test => "  if ON fails: skip the pair",
        Meet => "  on a match: {emit}",
        UnmatchedLeft => "  if no match: {unmatched}",
    }
    BucketMap {
        Send => "copy the matching buckets of S",
        Build => "setup():",
        Insert => "  load them into a hash table",
        Stream => "map(r), for one bucket of R:",
        Probe => "  probe with r’s key",
        Emit => "  emit (r, s) for each match",
        Test => "  if ON fails: skip the pair",
        Meet => "  on a match: {emit}",
        UnmatchedLeft => "  if no match: {unmatched}",
    }
    Exchange {
        Start => "Scan: for each row",
        Map => "  Filter: {null_keys}",
        Route => "  Exchange: p ← hash(key) mod n",
        Sort => "group the rows by p",
        Write => "write a shuffle block for each p",
    }
    GatherAndSort {
        Start => "for each partition:",
        Read => "  get its rows of R and S",
        Sort => "  Sort both sides by key",
        Emit => "  join them with SortMergeJoin",
    }
    ShuffledHash {
        Start => "for each partition:",
        Read => "  get its rows of R and S",
        Insert => "  put S in a hash table",
        Stream => "  for each row r of R:",
        Probe => "    probe with r’s key",
        Emit => "    emit each match",
        Test => "    if ON fails: skip the pair",
        Meet => "    on a match: {emit}",
        UnmatchedLeft => "    if no match: {unmatched}",
        UnmatchedRight => "  for unmatched s: emit (NULL, s)",
    }
    Broadcast {
        Build => "on the driver:",
        Insert => "  hash the small table",
        Send => "  copy it to every executor",
        Stream => "in each task, for each row:",
        Probe => "  probe with its key",
        Emit => "  emit each match",
        Test => "  if ON fails: skip the pair",
        Meet => "  on a match: {emit}",
        EmitUnmatched => "  if no match: emit the row alone",
    }
    BroadcastLoops {
        Build => "on the driver:",
        Insert => "  collect the broadcast table",
        Send => "  copy it to every executor",
        Stream => "in each task, for each row:",
        Probe => "  for each row of the copy:",
        Meet => "    on a match: {emit}",
        EmitUnmatched => "  emit if unmatched and preserved",
        ScanUnmatched => "emit unmatched preserved rows",
    }
    Scan {
        Start => "for each page of the table:",
        Emit => "  emit each row unchanged",
    }
    Repartition {
        Read => "on each machine, for each row:",
        Route => "  find the machine for its key",
        Send => "send the rows that must move",
        Write => "write the rows to local disk",
        Probe => "on each machine: local join",
        Emit => "  emit its result rows",
        Flush => "send the result, if needed",
    }
    BroadcastTable {
        Read => "for each row of S:",
        Route => "  copy it for every machine",
        Send => "send the copies",
        Write => "write the rows to local disk",
        Probe => "on each machine: local join",
        Emit => "  emit its result rows",
        Flush => "send the result, if needed",
    }
    ShipTable {
        Read => "for each row to be shipped:",
        Route => "  address it to the join site",
        Send => "send the rows",
        Write => "write the rows to local disk",
        Probe => "on each machine: local join",
        Emit => "  emit its result rows",
        Flush => "send the result, if needed",
    }
    Semijoin {
        Map => "collect the distinct keys of R",
        Copy => "send the keys to the site of S",
        Read => "for each row of S:",
        Route => "  choose it if its key was sent",
        Send => "send the chosen rows back",
        Write => "write the rows to local disk",
        Probe => "on each machine: local join",
        Emit => "  emit its result rows",
        Flush => "send the result, if needed",
    }
    BloomJoin {
        Map => "add the keys of R to a filter",
        Copy => "send it to the site of S",
        Read => "for each row of S:",
        Route => "  choose it if its bits are set",
        Send => "send the chosen rows back",
        Write => "write the rows to local disk",
        Probe => "on each machine: local join",
        Emit => "  emit its result rows",
        Flush => "send the result, if needed",
    }
}
