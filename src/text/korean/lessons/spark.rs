translation! {
    korean,
    SparkLesson {
        MergeTitle => "Spark의 정렬 병합 조인",
        MergeQuestion => "어느 테이블도 브로드캐스트(모든 태스크에 복사)할 수 없을 때 Spark는 어떻게 조인할까요?",
        MergeExchange => "*Exchange*는 Spark의 셔플입니다. MapReduce처럼 모든 행을 로컬 디스크에 쓴 다음 네트워크로 보냅니다.",
        MergeSort => "Exchange는 같은 키를 한 태스크에 모을 뿐 순서는 맞추지 않습니다. 그래서 Exchange마다 위에 Sort가 있습니다.",
        MergeRewind => "되감기까지 단일 머신의 병합과 똑같습니다. 지금 보고 있는 키의 고객만 보관합니다.",
        MergeTakeaway => "Exchange, Sort, SortMergeJoin으로 12행을 모두 셔플해 IO는 18회입니다. 어느 쪽도 메모리에 다 올릴 필요가 없어 큰 테이블의 기본 전략입니다.",
        MergeTry => "파티션 3개 쓰기",
        MergeTried => "파티션을 늘리면 태스크도 늘지만 고르게 나뉜다는 보장은 없습니다. 여기서는 3행, 0행, 9행입니다.",

        BroadcastTitle => "Spark의 브로드캐스트 조인",
        BroadcastQuestion => "Spark는 양쪽을 셔플하는 대신 한쪽을 모든 태스크에 복사할지를 어떻게 정할까요?",
        BroadcastChoice => "Spark는 행을 읽기 전에 크기만 보고 정했습니다. 24바이트는 임계값 50 이하입니다. 실제 기본값은 10MB입니다.",
        BroadcastCopy => "작은 테이블만 이동합니다. 주문 8건은 모두 제자리에 있고, 디스크에 쓰는 것도 없습니다.",
        BroadcastTakeaway => "IO는 6회로, 셔플할 때의 18회보다 적습니다. 다만 모든 머신이 작은 테이블 전체를 메모리에 올려야 하므로 임계값으로 제한합니다.",
        BroadcastTry => "임계값을 20바이트로 낮추기",
        BroadcastTried => "이제 24바이트인 customers도 큰 테이블입니다. 같은 쿼리가 Exchange 2개와 Sort 2개를 쓰는 계획으로 바뀝니다.",

        HashTitle => "Spark의 셔플 해시 조인",
        HashQuestion => "셔플이 끝난 뒤 태스크가 꼭 행을 정렬해야 할까요?",
        HashBuild => "계획에 Sort가 없습니다. 태스크마다 customers 4행 중 자기 몫인 2행으로 해시 테이블을 만듭니다.",
        HashProbe => "주문은 도착한 순서 그대로 탐색합니다. 파티션 쌍마다 태스크를 하나씩 둔, 클러스터 위의 GRACE 해시 조인입니다.",
        HashTakeaway => "셔플도 IO 18회도 정렬 병합과 같고 정렬만 없습니다. 하지만 파티션마다 해시 테이블이 메모리에 들어가야 해서 Spark는 정렬을 선호합니다.",
        HashTry => "파티션 하나만 쓰기",
        HashTried => "이제 태스크 하나가 고객 2명이 아니라 4명을 모두 보관합니다. 해시 테이블이 들어갈지는 파티션 수에 달려 있습니다.",

        BucketedTitle => "버킷으로 Exchange 없애기",
        BucketedQuestion => "날마다 같은 키로 조인하는 테이블이 있습니다. Spark는 매번 이것을 셔플해야 할까요?",
        BucketedExchange => "계획에 Exchange가 2개가 아니라 1개입니다. 버킷이 없는 테이블만 옮기고, 파티션 수는 상대의 버킷 수에 맞춥니다.",
        BucketedSort => "Sort는 그대로 남습니다. 버킷은 행이 어느 태스크의 것인지만 정할 뿐, 행의 순서는 정하지 않습니다.",
        BucketedTakeaway => "버킷팅은 테이블을 쓸 때 한 번 해 두는 셔플입니다. 12행 중 4행만 네트워크를 건넜고, IO는 18회에서 10회로 줄었습니다.",
        BucketedTry => "customers도 버킷팅하기",
        BucketedTried => "양쪽 모두 버킷이 2개이면 마지막 Exchange도 사라집니다. 쓰기도 전송도 없지만 Sort는 둘 다 남습니다.",
    }
}
