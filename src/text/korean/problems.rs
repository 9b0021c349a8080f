translation! {
    korean,
    Problem {
        NotJson { line, column } => "시나리오가 올바른 JSON이 아닙니다. {line}번째 줄 {column}번째 글자를 확인하세요.",
        NotPlainData => "시나리오에는 객체, 목록, 문자열, 숫자, true, false, null만 사용할 수 있습니다.",
        NewerVersion { found, supported } => "더 새로운 JoinScope에서 형식 버전 {found}{found~으로/로} 작성되었습니다. 여기서는 버전 {supported}까지 읽습니다. 페이지를 새로 고치거나 업데이트하세요.",
        NotAnObject { field } => "{field}{field~은/는} 필드를 중괄호로 묶은 객체여야 합니다.",
        UnknownField { field, known } => "{field}{field~은/는} 알 수 없는 필드입니다. 다음과 철자를 비교해 보세요: {known}.",
        TakesNoOptions { field } => "{field}{field~은/는} 알 수 없는 필드입니다. 이 알고리즘에는 옵션이 없습니다.",
        Missing { field } => "{field}{field~이/가} 없습니다. 추가하세요.",
        NotAList { field, found } => "{field}{field~은/는} 목록이어야 하는데 {found}입니다.",
        NotText { field, found } => "{field}{field~은/는} 따옴표로 묶은 문자열이어야 하는데 {found}입니다.",
        NotAFlag { field, found } => "{field}{field~은/는} true나 false여야 하는데 {found}입니다.",
        OutOfRange { field, found, min, max } => "{field}{field~은/는} {min} 이상 {max} 이하의 정수여야 하는데 {found}입니다.",
        NotANumber { field, found, max } => "{field}{field~은/는} 0 이상 {max} 이하의 수여야 하는데 {found}입니다.",
        NotOneOf { field, found, choices } => "{field}에는 {found}{found~을/를} 사용할 수 없습니다. 다음 중에서 고르세요: {choices}.",
        NotACell { field, found } => "{field}{field~이/가} {found}인데, 셀은 64비트 정수, 문자열, null 중 하나여야 합니다. 문자열로 두려면 따옴표로 묶으세요.",
        NotARow { field, found, cells } => "{field}{field~이/가} {found}인데, 열마다 하나씩 셀 {cells}개가 든 목록이어야 합니다.",
        NotNames { field } => "{field}{field~은/는} 따옴표로 묶은 열 이름의 목록이어야 합니다.",
        NoRows { field } => "{field}{field~이/가} 없습니다. 테이블에 rows, generate, file 중 하나를 지정하세요.",
        NoSuchColumn { field, wanted, columns } => "{field}{field~이/가} “{wanted}”인데, 그런 이름의 열이 없습니다. 있는 열: {columns}.",
        AmbiguousColumn { field, wanted } => "{field}{field~이/가} “{wanted}”인데, 그 이름의 열이 여러 개입니다. 하나만 남기고 이름을 바꾸세요.",
        TooManyRows { field, limit } => "{field}{field~이/가} 테이블당 한도인 {limit}행을 넘습니다. 행을 줄이세요.",
        TooManyColumns { field, limit } => "{field}{field~이/가} 한도인 {limit}열을 넘습니다. 열을 줄이세요.",
        ResultTooLarge { rows, limit } => "결과가 {rows}행이 되어 한도인 {limit}행을 넘습니다. 행을 줄이거나 중복이 적은 키를 사용하세요.",
        TooManyComparisons { comparisons, limit } => "중첩 루프의 비교가 {comparisons}번이 되어 한도인 {limit}번을 넘습니다. 행을 줄이거나 정렬 병합 조인을 사용하세요.",
        ModNeedsIntegers => "mod 해시는 정수 키에만 사용할 수 있는데 이 키는 문자열입니다. hash를 murmur로 바꾸세요.",
        BuildTooLarge { table, pages, needed } => "해시 조인은 {table}{table~을/를} 메모리에 둡니다. {pages}페이지에 입력과 출력 프레임을 하나씩 더해 프레임 {needed}개가 필요합니다. frames를 {needed}{needed~으로/로} 늘리거나, 먼저 분할하는 GRACE 해시 조인을 사용하세요.",
        EntriesTooLarge { table, pages, needed } => "{table}의 키와 행 ID가 프레임 {pages}개를 차지합니다. 입력, 출력, 행을 가져올 프레임까지 {needed}개가 필요합니다. frames를 {needed}{needed~으로/로} 늘리거나 GRACE 해시 조인을 사용하세요.",
        CacheTooLarge { table, pages, needed } => "모든 매퍼가 {table}{table~을/를} 메모리에 둡니다. {pages}페이지에 입력과 출력 프레임을 하나씩 더해 프레임 {needed}개가 필요합니다. frames를 {needed}{needed~으로/로} 늘리거나, 작은 테이블을 오른쪽에 두거나, 리듀스 사이드 조인이나 버킷 맵 조인을 사용하세요.",
        BucketTooLarge { table, pages, needed } => "매퍼 하나가 {table}에서 {pages}페이지를 올려야 해서, 입력과 출력까지 프레임 {needed}개가 필요합니다. frames를 {needed}{needed~으로/로} 늘리거나, 버킷을 늘리거나, 정렬 병합 버킷 조인을 사용하세요.",
        TooManyBucketFiles { directories, needed } => "버킷 하나가 디렉터리 {directories}개에 흩어져 있어 병합하려면 프레임 {needed}개가 필요합니다. frames를 {needed}{needed~으로/로} 늘리거나 파티션 열에 필터를 거세요.",
        NotBucketed { table } => "이 조인은 두 테이블 모두 키로 버킷팅되어 있어야 하는데 {table}{table~은/는} 그렇지 않습니다. 버킷 수를 지정하세요.",
        BucketsNotMultiples { left, right } => "두 테이블의 버킷이 {left}개와 {right}개입니다. 한쪽이 다른 쪽의 배수가 아니면 한 버킷의 키가 상대 테이블의 모든 버킷에 흩어집니다. 한쪽을 다른 쪽의 배수로 맞추세요.",
        BucketsNotEqual { left, right } => "두 테이블의 버킷이 {left}개와 {right}개입니다. 개수가 같아야 양쪽의 버킷 i에 같은 키가 들어갑니다. 개수를 맞추거나, 한쪽이 다른 쪽의 배수라면 버킷 맵 조인을 사용하세요.",
        TooManyDirectories { table, column, limit } => "{table}{table~을/를} {column}{column~으로/로} 파티셔닝하면 디렉터리가 동적 파티션 한도(hive.exec.max.dynamic.partitions.pernode)인 {limit}개를 넘습니다. 값의 종류가 적은 열로 파티셔닝하고 키로 버킷팅하거나, partition_limit을 늘리세요.",
        TooManyMappers { table, mappers, limit } => "{table}에 매퍼 {mappers}개가 필요해 한도인 {limit}개를 넘습니다. 스플릿을 키우거나 디렉터리와 버킷을 줄이세요.",
        TooManyCopies { rows, limit } => "테이블을 모든 태스크에 복사하면 {rows}행을 보내게 되어 한도인 {limit}행을 넘습니다. 태스크를 줄이거나 셔플하는 조인을 사용하세요.",
        FilesNeedTerminal => "파일 경로로 테이블을 읽는 것은 터미널 명령에서만 됩니다. 대신 ‘데이터’에서 파일을 여세요.",
        FileTooLarge { megabytes } => "파일이 한도인 {megabytes} MB를 넘습니다. 일부만 사용하세요.",
        Workbook => "구분자로 나눈 텍스트가 아니라 통합 문서입니다. 셀을 복사해 ‘데이터’에 붙여 넣거나, 시트를 CSV로 저장하세요.",
        Garbled { line } => "{line}번째 줄의 일부 글자를 이 인코딩으로 읽을 수 없습니다. 파일의 인코딩을 고르세요. 한국어판 Excel은 CP949(euc-kr), 서유럽판은 windows-1252로 저장합니다.",
        EmptyFile => "모든 줄이 비어 있어 테이블이 없습니다.",
        OpenQuote { line } => "{line}번째 줄에서 연 따옴표가 닫히지 않았습니다. 따옴표를 닫거나, 따옴표 문자 자체라면 두 번 입력하세요.",
        LongRow { line, cells, columns } => "{line}번째 줄의 행은 셀이 {cells}개인데 테이블의 열은 {columns}개입니다. 구분자가 든 셀을 따옴표로 묶거나 다른 구분자를 고르세요.",
        FileTooManyRows { limit } => "테이블이 한도인 {limit}행을 넘습니다. 일부만 사용하세요.",
        FileTooManyColumns { limit } => "테이블이 한도인 {limit}열을 넘습니다. 열을 줄이세요.",
        FileTooManyCells { limit } => "테이블의 셀이 한도인 {limit}개를 넘습니다. 행이나 열을 줄이세요.",
        BrokenLink => "링크가 잘리거나 손상되어 테이블을 읽을 수 없습니다. 전체 링크를 다시 받으세요.",
        LinkTooLarge { limit } => "링크의 압축을 풀면 한도인 {limit}바이트를 넘습니다. 대신 시나리오 파일을 받으세요.",
        NoSuchExample { id } => "“{id}”{id~이라는/라는} 예제는 없습니다. 목록에서 고르세요.",
        WorkerMissing => "큰 테이블을 실행하는 프로그램을 불러오지 못했습니다. 새 버전이 나왔거나 네트워크가 끊겼을 수 있습니다. 새로 고치세요. 테이블은 그대로 남습니다.",
        WorkerFailed => "실행이 도중에 멈췄습니다. 메모리가 부족한 듯하니 행을 줄이세요.",
        Superseded => "실행이 취소되었거나 새 실행으로 바뀌었습니다.",
        NotAStep => "seek에는 스텝 번호를 넘겨야 합니다.",
        EmptyName => "이름은 비워 둘 수 없습니다.",
        NameTaken { name } => "“{name}”{name~은/는} 이미 다른 열의 이름입니다. 다른 이름을 고르세요.",
        TooManyRereads { left, right, rows, limit } => "{left}의 디렉터리마다 {right}의 버킷을 다시 읽어 모두 {rows}행이 되므로 한도 {limit}행을 넘습니다. 디렉터리를 줄이거나 버킷을 늘리세요.",
    }
}

translation! {
    korean,
    Notice {
        ComparedAsText { integers, texts } => "{integers}의 키는 정수, {texts}의 키는 문자열이어서 모두 문자열로 비교합니다. 10이 2보다 앞에 옵니다.",
        FilteredBeforehand { table } => "이 조인은 {table}{table~이/가} 필터를 미리 적용한 채 저장되어 있다고 보고, 그 비용은 세지 않습니다.",
        TitleSkipped { line, title } => "{line}번째 줄 “{title}”{title~은/는} 채워진 셀이 하나뿐이어서 제목으로 보고 건너뛰었습니다.",
        ShortRows { rows, line } => "셀이 모자란 행 {rows}개를 null로 채웠습니다. 그중 첫 행은 {line}번째 줄에 있습니다.",
        ColumnRenamed { name, renamed } => "이름이 “{name}”인 열이 둘이어서 뒤의 열을 “{renamed}”{renamed~으로/로} 바꿨습니다.",
        WouldMatchCase { left, right } => "일치하는 키가 없지만, 대소문자를 무시하면 일부가 일치합니다: “{left}”{left~과/와} “{right}”.",
        WouldMatchSpaces { left, right } => "일치하는 키가 없지만, 공백을 빼면 일부가 일치합니다: “{left}”{left~과/와} “{right}”.",
        WouldMatchZeros { left, right } => "일치하는 키가 없지만, 앞자리 0을 빼면 일부가 일치합니다: “{left}”{left~과/와} “{right}”.",
        WouldMatchColumns { left, right } => "일치하는 키가 없지만, {left}{left~과/와} {right}에는 같은 값이 있습니다. 이 두 열이 키인지 확인하세요.",
        NothingMatches => "두 테이블에 공통인 키가 없어 결과가 비어 있습니다.",
    }
}

translation! {
    korean,
    LessonProblem {
        NotJson { line, column } => "수업 파일이 올바른 JSON이 아닙니다. {line}번째 줄 {column}번째 글자를 확인하세요.",
        InScenario { field, problem } => "{field}에서: {problem}",
        NotAName { field } => "{field}{field~은/는} 영어 소문자, 숫자, -, _로 된 이름이어야 합니다.",
        NameTaken { field } => "{field}의 이름은 이미 try나 bookmarks의 항목을 가리킵니다. 다른 이름을 사용하세요.",
        TooMany { field, limit } => "{field}{field~이/가} 한도인 {limit}개를 넘습니다. 항목을 줄이세요.",
        UnknownSource { field, known } => "{field}{field~이/가} 가리키는 실행이나 장면이 없습니다. 점 앞에는 다음 중 하나를 적으세요: {known}.",
        UnknownFigure { field, known } => "{field}{field~은/는} 알 수 없는 수치입니다. 다음과 철자를 비교해 보세요: {known}.",
        NotAFigure { field } => "{field}{field~은/는} 정수나 따옴표로 묶은 문자열이어야 합니다.",
        NoText { field, codes } => "{field}에 문구가 없습니다. 다음 중 적어도 한 언어로 작성하세요: {codes}.",
        MalformedSlot { field, slot } => "{field}의 “{slot}” 부분은 올바른 슬롯이 아닙니다. 중괄호를 닫고, :이나 ~ 뒤에는 두 형태를 /로 나누어 적으세요.",
        OpenEmphasis { field } => "{field}에서 별표로 시작한 강조가 닫히지 않았습니다. 별표를 하나 더 넣거나 지우세요.",
        UnknownSlot { field, name } => "{field}의 슬롯 “{name}”{name~이/가} figures에 없습니다. figures에 추가하거나 철자를 확인하세요.",
    }
}

#[cfg(not(target_arch = "wasm32"))]
translation! {
    korean, FileProblem {
        CannotRead { cause } => "읽을 수 없습니다: {cause}.",
        UnknownEncoding { label } => "“{label}”{label~은/는} 인코딩 이름이 아닙니다. utf-8, euc-kr, windows-1252 같은 이름을 사용하세요.",
    }
}
