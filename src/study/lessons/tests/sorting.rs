use super::*;

fn rewind_reads(measured: &Measured) -> Vec<u32> {
    measured
        .events()
        .filter_map(|event| if let Event::Rewind { reads, .. } = event { Some(reads) } else { None })
        .collect()
}

#[test]
fn rewind() {
    let case = Case::of("rewind");
    let (tried, key) = (case.tried(), case.key(0));
    assert!(matches!(case.event(0), Event::Mark { .. }));
    assert!(matches!(case.event(1), Event::Rewind { .. }) && case.about(1) == "2,desk" && case.steps[1] < 10);
    assert!(matches!(case.event(2), Event::Compare { .. }) && case.key(2) > key);
    assert_eq!(rewind_reads(&case), [0, 0]);
    assert_eq!((case.io(), tried.io()), (case.all_pages(), case.all_pages()));
    assert!(tried.run.missing.iter().all(|(_, pair)| [1, 5].contains(&pair.left)));
    let (orders, cards) = (case.rows_with(Left, key), case.rows_with(Right, key));
    case.check(&[
        &[key, orders, cards],
        &[],
        &[orders, cards, case.state(2).counters[Counter::Results] as u32],
        &[],
        &[case.counted(Counter::Rewinds), case.io()],
        &[],
        &[tried.missing(), case.results()],
    ]);
}

#[test]
fn rewind_io() {
    let case = Case::of("rewind-io");
    let tried = case.tried();
    assert_eq!(case.page(0), (Right, 2));
    assert!([1, 2].iter().all(|&mark| matches!(case.event(mark), Event::Rewind { reads: 1.., .. })));
    assert_eq!((tried.frames(), tried.io()), (case.frames() + 1, case.all_pages()));
    assert_eq!(rewind_reads(&tried), [0, 0]);
    let all_equal = Measured::of_pages(3, 4, "algorithm=sort-merge frames=3 both.sorted=true both.generate.distinct=1");
    assert_eq!(all_equal.io(), all_equal.pages(Left) + all_equal.rows(Left) * all_equal.pages(Right));
    let read_again = |mark| case.state(mark).counters[Counter::ReadAgain] as u32;
    case.check(&[
        &[],
        &[case.key(1), case.rows_with(Right, case.key(1)).div_ceil(case.rows_per_page(Right)), case.frames() - 2],
        &[read_again(2) - read_again(1)],
        &[case.key(2)],
        &[case.io(), case.all_pages()],
        &[],
        &[tried.counted(Counter::Rewinds)],
    ]);
}

#[test]
fn more_rows() {
    let case = Case::of("more-rows");
    let (tried, key) = (case.tried(), case.key(1));
    assert!(matches!(case.event(0), Event::Emit { .. }) && case.about(0) == "1,lamp");
    assert!(matches!(case.event(1), Event::Emit { .. }) && case.results() > case.all_rows());
    assert_eq!(case.rows(Left), case.rows(Right));
    assert_eq!((tried.run.tables[Right].distinct_keys(), tried.results()), (tried.rows(Right), tried.rows(Left)));
    let so_far = |mark| case.state(mark).counters[Counter::Results] as u32;
    let (orders, cards) = (case.rows_with(Left, key), case.rows_with(Right, key));
    let all_equal = Measured::of_pages(4, 4, "algorithm=sort-merge frames=3 both.generate.distinct=1");
    case.check(&[
        &[case.rows(Left)],
        &[so_far(0)],
        &[key, orders, cards, orders, cards, so_far(1)],
        &[orders, cards, case.rows_with(Left, 2), case.rows_with(Right, 2), case.results(), all_equal.results()],
        &[],
        &[tried.results()],
    ]);
}

#[test]
fn sort_then_merge() {
    let case = Case::of("sort-then-merge");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Sorted { .. }));
    assert_eq!(case.event(1), Event::Begin(Phase::Sort { side: Left, pass: 1 }));
    assert_eq!(case.event(2), Event::Begin(Phase::Merge));
    assert_eq!(case.counted(Counter::ReadAgain), 0);
    assert_eq!((case.runs(Left).len(), tried.runs(Left).len()), (2, 1));
    case.check(&[
        &[],
        &[case.pile(0).pages(), case.pages(Left)],
        &[],
        &[case.state(2).io.total() as u32],
        &[case.phase_io(0..3), case.io()],
        &[],
        &[tried.runs(Left)[0] + tried.runs(Right)[0], case.io() - tried.io()],
    ]);
}

/// Whether two passes sort so many pages in so many frames.
fn two_passes_sort(pages: u32, frames: u32) -> bool {
    Measured::of_pages(pages, 1, &format!("algorithm=sort-merge frames={frames}")).runs(Left).len() <= 2
}

#[test]
fn two_pass_sort() {
    let case = Case::of("two-pass-sort");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Sorted { .. }) && case.pile(0).pages() == 1);
    assert_eq!(case.event(1), Event::Begin(Phase::Sort { side: Left, pass: 1 }));
    assert_eq!(case.event(2), Event::Begin(Phase::Sort { side: Left, pass: 2 }));
    assert_eq!((case.runs(Left), tried.runs(Left)), (&[3, 2, 1][..], &[2, 1][..]));
    let most_pages = |frames| (1..).take_while(|&pages| two_passes_sort(pages, frames)).last().unwrap();
    assert_eq!((case.pages(Left), tried.frames()), (most_pages(case.frames()) + 1, case.frames() + 1));
    let (large, runs) = (1_000, case.runs(Left)[0]);
    let enough = (3..).find(|&frames| two_passes_sort(large, frames)).unwrap();
    case.check(&[
        &[case.frames(), case.pages(Left)],
        &[case.frames(), case.pages(Left), runs],
        &[runs, case.frames() - 1],
        &[case.phase_io(2..3)],
        &[most_pages(case.frames()), case.frames(), enough, large],
        &[],
        &[tried.frames(), tried.frames() - 1, tried.frames(), most_pages(tried.frames())],
    ]);
}

#[test]
fn sort_or_hash() {
    let case = Case::of("sort-or-hash");
    let tried = case.tried();
    assert_eq!((case.event(0), case.writes()), (Event::Begin(Phase::Merge), 0));
    assert!(matches!(case.event(1), Event::Rewind { reads: 1.., .. }));
    assert_eq!(case.counted(Counter::Rewinds), case.rows_with(Left, case.key(1)) - 1);
    assert_eq!((tried.partitions(Fate::Split), tried.partitions(Fate::Loop)), (1, 1));
    assert!(tried.io() - tried.textbook() > case.io() - case.textbook());
    let uneven = |algorithm| Measured::of_pages(12, 200, &format!("algorithm={algorithm} frames=6")).io();
    assert!(uneven("grace-hash") < uneven("sort-merge"));
    case.check(&[
        &[],
        &[],
        &[case.key(1), case.added_by(Cause::ReadAgain)],
        &[case.io(), tried.io()],
        &[],
        &[case.key(1)],
    ]);
}

#[test]
fn classic() {
    let case = Case::of("classic");
    let tried = case.tried();
    assert_eq!((case.rows(Left), case.rows(Right)), (100_000, 40_000));
    assert_eq!(case.event(0), Event::Begin(Phase::Sort { side: Left, pass: 1 }));
    assert_eq!(case.event(1), Event::Begin(Phase::Sort { side: Right, pass: 0 }));
    assert_eq!(case.event(2), Event::Begin(Phase::Merge));
    assert_eq!((case.io(), case.counted(Counter::ReadAgain)), (case.textbook(), 0));
    assert_eq!(case.runs(Right).len(), case.runs(Left).len());
    let part_filled = tried.added_by(Cause::PartFilledPages);
    assert_eq!((tried.levels(), tried.io()), (1, 3 * case.all_pages() + part_filled));
    let fused = case.with("fuse_last_pass=true");
    case.check(&[
        &[case.pages(Left), case.pages(Right), case.frames()],
        &[case.runs(Left)[0]],
        &[case.runs(Left).len() as u32, case.pages(Left), case.phase_io(0..2)],
        &[case.counted(Counter::Rewinds)],
        &[case.phase_io(0..2), case.phase_io(2..4), case.phase_io(4..5), case.io(), fused.io()],
        &[],
        &[part_filled],
    ]);
}
