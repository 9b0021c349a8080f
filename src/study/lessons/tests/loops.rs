use super::*;
use crate::engine::storage::Role;

fn is_rescan(case: &Case, mark: usize) -> bool {
    matches!(case.event(mark), Event::Read { again: true, .. }) && case.page(mark) == (Right, 1)
}

fn data_reads(measured: &Measured) -> u32 {
    measured.reads(Right).filter(|(pile, _)| pile.role == Role::Table).count() as u32
}

#[test]
fn simple_loop() {
    let case = Case::of("simple-loop");
    assert!(matches!(case.event(0), Event::Emit { .. }) && case.about(0) == "1,Ada");
    assert!(is_rescan(&case, 1) && case.state(1).counters[Counter::Comparisons] == u64::from(case.rows(Right)));
    case.check(&[
        &[],
        &[case.counted(Counter::Comparisons) / case.rows(Left)],
        &[case.pages(Right)],
        &[case.pages(Left), case.rows(Left), case.pages(Right), case.io()],
        &[],
        &[case.rows_per_page(Left), case.tried().scans(), case.scans()],
    ]);
}

#[test]
fn page_loop() {
    let case = Case::of("page-loop");
    let (simple, tried) = (case.with("algorithm=simple-nested-loop"), case.tried());
    assert!(matches!(case.event(0), Event::Emit { .. }) && case.about(0) == "2,Bo" && case.state(0).io.reads == 2);
    assert!(is_rescan(&case, 1));
    assert_eq!(case.counted(Counter::Comparisons), simple.counted(Counter::Comparisons));
    assert_eq!(tried.io(), case.io());
    case.check(&[
        &[simple.counted(Counter::Comparisons)],
        &[],
        &[case.rows(Left), case.scans()],
        &[case.pages(Left), case.pages(Left), case.pages(Right), case.io(), simple.io()],
        &[tried.frames()],
        &[tried.run.outcome.peak_frames],
    ]);
}

#[test]
fn block_loop() {
    let case = Case::of("block-loop");
    let (by_page, tried) = (case.with("algorithm=page-nested-loop"), case.tried());
    assert_eq!(case.page(0), (Left, case.frames() - 2));
    assert!(is_rescan(&case, 1));
    assert_eq!(case.counted(Counter::Comparisons), by_page.counted(Counter::Comparisons));
    assert_eq!((tried.frames(), tried.io()), (case.pages(Left) + 2, case.all_pages()));
    assert_eq!(case.with("frames=20").io(), tried.io());
    case.check(&[
        &[],
        &[case.page(0).1],
        &[case.rows(Left) / case.scans(), case.scans(), by_page.scans()],
        &[
            case.pages(Left),
            case.scans(),
            case.pages(Right),
            case.io(),
            by_page.io(),
            case.counted(Counter::Comparisons),
        ],
        &[tried.frames()],
        &[],
    ]);
}

#[test]
fn outer_table() {
    let case = Case::of("outer-table");
    let tried = case.tried();
    assert_eq!(case.page(0), (Right, 1));
    assert!(is_rescan(&case, 1) && case.state(1).io.reads as u32 == case.io() - case.pages(Right) + 1);
    assert!([&*case, &tried].iter().all(|run| run.reads(Left).count() as u32 == run.pages(Left)));
    assert_eq!(tried.scans(), 1);
    let smaller_outer = Measured::of_pages(4, 6, "algorithm=block-nested-loop frames=5");
    assert!(Measured::of_pages(4, 6, "algorithm=block-nested-loop frames=5 swap").io() < smaller_outer.io());
    case.check(&[
        &[case.pages(Left), case.pages(Right)],
        &[],
        &[case.pages(Left) % (case.frames() - 2), case.pages(Left), case.scans()],
        &[case.io(), tried.io(), smaller_outer.pages(Left), smaller_outer.pages(Right), smaller_outer.frames()],
        &[],
        &[tried.pages(Left)],
    ]);
}

#[test]
fn lru_flooding() {
    let case = Case::of("lru-flooding");
    let evicted = |mark| case.state(mark).evicted.map(|page| (case.run.pile(page.pile).side.unwrap(), page.number + 1));
    assert_eq!((case.page(0), evicted(0)), ((Right, 3), Some((Right, 1))));
    assert_eq!((case.page(1), evicted(1)), ((Right, 1), Some((Right, 2))));
    assert_eq!((case.counted(Counter::PoolHits), case.io()), (0, case.with("replacement=none").io()));
    assert_eq!(case.with("frames=5").io(), case.all_pages());
    case.check(&[
        &[],
        &[],
        &[case.frames() - 2, case.pages(Right)],
        &[case.io()],
        &[],
        &[case.io() - case.tried().io()],
    ]);
}

#[test]
fn index_lookup() {
    let case = Case::of("index-lookup");
    let index = case.run.outcome.details.index_levels();
    assert!(matches!(case.event(0), Event::Descend { entry } if entry.pile == index[1]));
    assert_eq!(case.keys_in(case.run.pile(index[1])), [3, 6, 9]);
    assert!(matches!(case.event(1), Event::Found { matches: 1, .. }) && case.about(1) == "2,Bo");
    assert!(matches!(case.event(2), Event::Lookup { at } if at.at == 1) && case.about(2) == "4,desk");
    let building = case.tried().added_by(Cause::BuildingIndex);
    assert!(building > case.io());
    let lookups = case.counted(Counter::IndexProbes);
    let cost = (case.io() - case.pages(Left)) / lookups;
    case.check(&[
        &[],
        &[case.rows(Right), case.run.pile(index[0]).page_size()],
        &[],
        &[],
        &[index.len() as u32, data_reads(&case) / lookups, case.pages(Left), lookups, cost, case.io()],
        &[],
        &[building],
    ]);
}

#[test]
fn unclustered() {
    let case = Case::of("unclustered");
    let tried = case.tried();
    let Event::Found { matches, .. } = case.event(0) else { panic!() };
    assert_eq!(case.key(0), 1);
    assert_eq!((case.page(1), case.pile(1).role), ((Right, 1), Role::Table));
    assert_eq!(case.state(1).counters[Counter::Results], u64::from(matches));
    assert_eq!(data_reads(&tried) * 2, data_reads(&case));
    assert_eq!(tried.io() - data_reads(&tried), case.io() - data_reads(&case));
    case.check(&[
        &[],
        &[matches, data_reads(&case) / case.rows(Left)],
        &[case.results() / data_reads(&case)],
        &[case.io(), data_reads(&case), case.results()],
        &[],
        &[tried.results() / tried.rows(Left), data_reads(&tried) / tried.rows(Left)],
    ]);
}
