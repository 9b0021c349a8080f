listings! {
    korean,
    SimpleLoops {
        Start => "R의 행 r마다:",
        Inner => "  S의 페이지마다:",
        EachRow => "    페이지의 행 s마다:",
        Compare => "      {test}이면:",
        Emit => "        (r, s) 출력",
        Meet => "        {emit_in_full}",
        Stop => "    r이 매칭되면: 스캔 중단",
        UnmatchedLeft => "  매칭 안 된 r: {unmatched}",
        EachUnmatchedRight => "S의 매칭 안 된 행 s마다:",
        UnmatchedRight => "  (NULL, s) 출력",
    }
    PageLoops {
        Start => "R의 페이지마다:",
        Inner => "  S의 페이지마다:",
        EachRow => "    페이지 안의 쌍 (r, s)마다:",
        Compare => "      {test}이면:",
        Emit => "        (r, s) 출력",
        Meet => "        {emit_in_full}",
        Stop => "    r이 모두 매칭되면: 스캔 중단",
        EachUnmatchedLeft => "  매칭 안 된 r마다:",
        UnmatchedLeft => "    {unmatched}",
        EachUnmatchedRight => "S의 매칭 안 된 행 s마다:",
        UnmatchedRight => "  (NULL, s) 출력",
    }
    BlockLoops {
        Start => "R의 {$room}페이지마다:",
        Inner => "  S의 페이지마다:",
        EachRow => "    페이지 안의 쌍 (r, s)마다:",
        Compare => "      {test}이면:",
        Emit => "        (r, s) 출력",
        Meet => "        {emit_in_full}",
        Stop => "    r이 모두 매칭되면: 스캔 중단",
        EachUnmatchedLeft => "  매칭 안 된 r마다:",
        UnmatchedLeft => "    {unmatched}",
        EachUnmatchedRight => "S의 매칭 안 된 행 s마다:",
        UnmatchedRight => "  (NULL, s) 출력",
    }
    FallbackLoops {
        Start => "작은 쪽(외부) {$room}페이지마다:",
        Inner => "  큰 쪽(내부)의 페이지마다:",
        EachRow => "    페이지 안의 쌍 (r, s)마다:",
        Compare => "      {test}이면:",
        Emit => "        (r, s) 출력",
        Meet => "        {emit_in_full}",
        Stop => "    r이 모두 매칭되면: 스캔 중단",
        ScanUnmatched => "매칭 안 된 보존 행 출력",
    }
    CollectEntries {
        Start => "S의 페이지마다:",
        Copy => "  각 (키, 행 ID) 복사",
        Write => "  출력이 차면: 쓰기",
    }
    BuildTree {
        Start => "한 레벨의 노드마다:",
        Copy => "  마지막 키를 상위 레벨로 복사",
        Write => "  출력이 차면: 쓰기",
    }
    Lookups {
        Start => "R의 행 r마다:",
        Root => "  노드 ← 루트",
        Descend => "  r의 키를 따라 리프까지 이동",
        Leaf => "  리프에서 행 ID 찾기",
        Fetch => "  행 ID가 가리키는 페이지마다:",
        Emit => "    매칭되는 (r, s) 출력",
        Test => "    ON 불만족 쌍: 건너뜀",
        Meet => "    매칭되면: {emit}",
        Stop => "  첫 매칭에서 중단",
        UnmatchedLeft => "  매칭 없으면: {unmatched}",
    }
    HashLookups {
        Start => "R의 행 r마다:",
        Root => "  r의 버킷의 페이지마다:",
        Leaf => "    행 ID 찾기",
        Fetch => "  행 ID가 가리키는 페이지마다:",
        Emit => "    매칭되는 (r, s) 출력",
        Test => "    ON 불만족 쌍: 건너뜀",
        Meet => "    매칭되면: {emit}",
        Stop => "  첫 매칭에서 중단",
        UnmatchedLeft => "  매칭 없으면: {unmatched}",
    }
    MakeRuns {
        Start => "페이지가 남아 있는 동안:",
        Read => "  최대 {$B}페이지 읽기",
        Sort => "  메모리에서 행 정렬",
        Write => "  정렬된 런 하나로 쓰기",
    }
    MergeRuns {
        Start => "런 {$B} − 1개마다:",
        Read => "  각 런에서 한 페이지 읽기",
        EachRow => "  행이 남아 있는 동안:",
        Copy => "    최솟값을 출력으로 옮기기",
        Write => "    출력이 차면: 쓰기",
        ReadNext => "    입력이 비면: 다음 페이지 읽기",
    }
    Merge {
        Start => "R과 S에 행이 남아 있는 동안:",
        LeftLags => "  r.key < s.key이면: r 전진",
        RightLags => "  r.key > s.key이면: s 전진",
        Mark => "  아니면: 마크 ← s",
        Emit => "    키가 같은 동안: 출력, s 전진",
        Group => "    r과 키가 같은 s마다:",
        Test => "      ON 불만족 쌍: 건너뜀",
        Meet => "      {emit}",
        Stop => "      첫 매칭에서 중단",
        NextLeft => "    r 전진",
        Rewind => "    r.key = 마크.key면: s 되감기",
        ScanGroupForUnmatched => "    매칭 안 된 s: 되감아 출력",
        EmitUnmatched => "  매칭 없이 지난 보존 행: 출력",
        Rest => "보존되는 테이블은 끝까지 스캔",
    }
    ExistenceMerge {
        Start => "R과 S에 행이 남아 있는 동안:",
        LeftLags => "  r.key < s.key이면: r 전진",
        UnmatchedLeft => "    매칭 없으면: {unmatched}",
        RightLags => "  r.key > s.key이면: s 전진",
        Meet => "  아니면: {emit}, r 전진",
        Rest => "R의 남은 행 출력",
    }
    Hash {
        Build => "R의 행 r마다:",
        Insert => "  버킷 hash(r)에 r 넣기",
        Rehash => "  행이 많으면: 확장 후 재해시",
        Stream => "S의 행 s마다:",
        Probe => "  버킷 hash(s) 프로브",
        Emit => "  매칭되는 (r, s) 출력",
        Test => "  ON 불만족 쌍: 건너뜀",
        Meet => "  매칭되면: {emit}",
        UnmatchedRight => "  매칭 없으면: (NULL, s) 출력",
        UnmatchedLeft => "매칭 안 된 r마다: {unmatched}",
    }
    HashWithBloom {
        Build => "R의 행 r마다:",
        Insert => "  버킷 hash(r)에 r 넣기",
        BloomAdd => "  r의 블룸 필터 비트 설정",
        Stream => "S의 행 s마다:",
        BloomTest => "  s의 비트에 0이 있으면: 건너뜀",
        Probe => "  버킷 hash(s) 프로브",
        Emit => "  매칭되는 (r, s) 출력",
        Test => "  ON 불만족 쌍: 건너뜀",
        Meet => "  매칭되면: {emit}",
        UnmatchedRight => "  매칭 없으면: (NULL, s) 출력",
        UnmatchedLeft => "매칭 안 된 r마다: {unmatched}",
    }
    SimpleHash {
        Build => "R의 {$refill}페이지마다:",
        Insert => "  버킷 hash(r)에 r 넣기",
        Stream => "  S의 행 s마다:",
        Probe => "    버킷 hash(s) 프로브",
        Emit => "    매칭되는 (r, s) 출력",
        Test => "    ON 불만족 쌍: 건너뜀",
        Meet => "    매칭되면: {emit}",
        UnmatchedRight => "    끝까지 매칭 없음: (NULL, s)",
        UnmatchedLeft => "  매칭 안 된 r: {unmatched}",
    }
    Partition {
        Start => "R, 이어서 S의 페이지마다:",
        EachRow => "  키가 NULL이 아닌 행마다:",
        Route => "    p ← hash(키), 프레임 p로",
        Write => "    프레임 p가 차면: 쓰기",
        Flush => "일부만 찬 프레임 쓰기",
    }
    HybridPartition {
        Start => "R, 이어서 S의 페이지마다:",
        EachRow => "  키가 NULL이 아닌 행마다:",
        Route => "    p ← hash(키), 프레임 p로",
        Write => "    p > 0이고 차면: 쓰기",
        Flush => "일부만 찬 프레임 쓰기",
        Probe => "p = 0인 S의 행은 바로 프로브",
        ScanUnmatched => "p = 0의 매칭 안 된 보존 행 출력",
    }
    Split {
        Start => "너무 큰 쌍마다:",
        EachRow => "  양쪽의 행마다:",
        Route => "    p ← 새 hash(키), 프레임 p로",
        Write => "    프레임 p가 차면: 쓰기",
        Flush => "  일부만 찬 프레임 쓰기",
    }
    JoinPairs {
        Start => "파티션 쌍마다:",
        Build => "  작은 쪽 읽기",
        Insert => "    각 행을 버킷에 넣기",
        Stream => "  큰 쪽 읽기",
        Probe => "    각 행의 버킷 프로브",
        Emit => "    매칭되는 쌍 출력",
        Test => "    ON 불만족 쌍: 건너뜀",
        Meet => "    매칭되면: {emit}",
        EmitUnmatched => "    매칭 없는 보존 행: 출력",
        ScanUnmatched => "  매칭 안 된 보존 행 스캔, 출력",
    }
    Map {
        Start => "입력 스플릿의 행마다:",
        Map => "  (키, (태그, 행)) 출력",
        Route => "  리듀서 ← hash(키) mod n",
        Sort => "리듀서, 키 순으로 정렬",
        Write => "리듀서별 세그먼트 쓰기",
    }
    CompositeMap {
        Start => "입력 스플릿의 행마다:",
        Map => "  ((키, 태그), 행) 출력",
        Route => "  리듀서 ← Partitioner",
        Sort => "리듀서, SortComparator 순 정렬",
        Write => "리듀서별 세그먼트 쓰기",
    }
    Shuffle {
        Start => "리듀서마다:",
        Inner => "  각 매퍼의 세그먼트마다:",
        Read => "    읽기",
        Send => "    네트워크로 복사",
        Sort => "  세그먼트 병합",
    }
    BufferingReduce {
        Start => "reduce(키, 값 목록):",
        EachRow => "  값 v마다:",
        Hold => "    v를 버퍼에 보관",
        EachHeld => "    버퍼에 있는",
        OtherTable => "    상대 테이블의 행 w마다:",
        Emit => "      (v, w) 출력",
        Test => "      ON 불만족 쌍: 건너뜀",
        Meet => "      매칭되면: {emit}",
        ScanUnmatched => "  매칭 안 된 보존 행 출력",
    }
    StreamingReduce {
        Start => "reduce(키, 값 목록):",
        EachRow => "  값 v마다:",
        Hold => "    v의 태그가 B이면: v 보관",
        EachHeld => "    아니면 버퍼의 b마다:",
        Emit => "      (v, b) 출력",
        Test => "      ON 불만족 쌍: 건너뜀",
        Meet => "      매칭되면: {emit}",
        UnmatchedLeft => "    매칭 없으면: {unmatched}",
        UnmatchedRight => "  매칭 안 된 b: (NULL, b) 출력",
    }
    OneBReduce {
        Start => "reduce(키, 값 목록):",
        EachRow => "  값 v마다:",
        Hold => "    v의 태그가 B이면: b = v",
        Emit => "      보관한 a마다 (a, b) 출력",
        NextLeft => "      버퍼를 비움",
        EachHeld => "    b가 있으면: (v, b) 출력",
        Insert => "    아니면 v를 버퍼에 보관",
        ScanUnmatched => "  매칭 안 된 보존 행 출력",
    }
    OneBStreamingReduce {
        Start => "reduce(키, 값 목록):",
        EachRow => "  값 v마다:",
        Hold => "    v의 태그가 B이면: b = v",
        EachHeld => "    아니고 b가 있으면:",
        Emit => "      (v, b) 출력",
        ScanUnmatched => "  매칭 안 된 보존 행 출력",
    }
    MapSide {
        Send => "S를 모든 매퍼에 복사",
        Build => "setup():",
        Insert => "  S를 해시 테이블에 적재",
        Stream => "map(r), R의 행마다:",
        Probe => "  r의 키로 프로브",
        Emit => "  매칭되는 (r, s) 출력",
        Test => "  ON 불만족 쌍: 건너뜀",
        Meet => "  매칭되면: {emit}",
        UnmatchedLeft => "  매칭 없으면: {unmatched}",
    }
    BucketMap {
        Send => "대응하는 S의 버킷 복사",
        Build => "setup():",
        Insert => "  해시 테이블에 적재",
        Stream => "map(r), R의 버킷 하나에서:",
        Probe => "  r의 키로 프로브",
        Emit => "  매칭되는 (r, s) 출력",
        Test => "  ON 불만족 쌍: 건너뜀",
        Meet => "  매칭되면: {emit}",
        UnmatchedLeft => "  매칭 없으면: {unmatched}",
    }
    Exchange {
        Start => "Scan: 행마다",
        Map => "  Filter: {null_keys}",
        Route => "  Exchange: p ← hash(키) mod n",
        Sort => "행을 p별로 묶기",
        Write => "p마다 셔플 블록 쓰기",
    }
    GatherAndSort {
        Start => "파티션마다:",
        Read => "  R과 S의 행 가져오기",
        Sort => "  양쪽을 키 순으로 Sort",
        Emit => "  SortMergeJoin으로 조인",
    }
    ShuffledHash {
        Start => "파티션마다:",
        Read => "  R과 S의 행 가져오기",
        Insert => "  S를 해시 테이블에 넣기",
        Stream => "  R의 행 r마다:",
        Probe => "    r의 키로 프로브",
        Emit => "    매칭되는 쌍 출력",
        Test => "    ON 불만족 쌍: 건너뜀",
        Meet => "    매칭되면: {emit}",
        UnmatchedLeft => "    매칭 없으면: {unmatched}",
        UnmatchedRight => "  매칭 안 된 s: (NULL, s) 출력",
    }
    Broadcast {
        Build => "드라이버에서:",
        Insert => "  작은 테이블을 해시",
        Send => "  모든 익스큐터에 복사",
        Stream => "각 태스크에서 행마다:",
        Probe => "  키로 프로브",
        Emit => "  매칭되는 쌍 출력",
        Test => "  ON 불만족 쌍: 건너뜀",
        Meet => "  매칭되면: {emit}",
        EmitUnmatched => "  매칭 없으면: 그 행만 출력",
    }
    BroadcastLoops {
        Build => "드라이버에서:",
        Insert => "  브로드캐스트할 테이블 수집",
        Send => "  모든 익스큐터에 복사",
        Stream => "각 태스크에서 행마다:",
        Probe => "  사본의 행마다:",
        Meet => "    매칭되면: {emit}",
        EmitUnmatched => "  매칭 없는 보존 행: 출력",
        ScanUnmatched => "사본의 매칭 안 된 보존 행 출력",
    }
    Scan {
        Start => "테이블의 페이지마다:",
        Emit => "  각 행을 그대로 출력",
    }
    Repartition {
        Read => "각 머신에서, 각 행마다:",
        Route => "  키를 맡은 머신 계산",
        Send => "옮겨야 하는 행 전송",
        Write => "행을 로컬 디스크에 기록",
        Probe => "각 머신에서 로컬 조인",
        Emit => "  결과 행 출력",
        Flush => "필요하면 결과 전송",
    }
    BroadcastTable {
        Read => "S의 각 행마다:",
        Route => "  모든 머신에 줄 사본 준비",
        Send => "사본 전송",
        Write => "행을 로컬 디스크에 기록",
        Probe => "각 머신에서 로컬 조인",
        Emit => "  결과 행 출력",
        Flush => "필요하면 결과 전송",
    }
    ShipTable {
        Read => "전송할 테이블의 각 행마다:",
        Route => "  조인할 머신을 목적지로 지정",
        Send => "행 전송",
        Write => "행을 로컬 디스크에 기록",
        Probe => "각 머신에서 로컬 조인",
        Emit => "  결과 행 출력",
        Flush => "필요하면 결과 전송",
    }
    Semijoin {
        Map => "R의 서로 다른 키 수집",
        Copy => "키를 S의 머신으로 전송",
        Read => "S의 각 행마다:",
        Route => "  받은 키이면 선택",
        Send => "선택한 행을 R의 머신으로 전송",
        Write => "행을 로컬 디스크에 기록",
        Probe => "각 머신에서 로컬 조인",
        Emit => "  결과 행 출력",
        Flush => "필요하면 결과 전송",
    }
    BloomJoin {
        Map => "R의 키를 블룸 필터에 추가",
        Copy => "필터를 S의 머신으로 전송",
        Read => "S의 각 행마다:",
        Route => "  비트가 모두 켜져 있으면 선택",
        Send => "선택한 행을 R의 머신으로 전송",
        Write => "행을 로컬 디스크에 기록",
        Probe => "각 머신에서 로컬 조인",
        Emit => "  결과 행 출력",
        Flush => "필요하면 결과 전송",
    }
}
