use super::*;
use crate::scenario::HIVE_PARTITION_LIMIT;

fn orders_read(measured: &Measured) -> u32 {
    measured.reads(Left).count() as u32
}

fn discarded(measured: &Measured) -> u32 {
    measured.events().filter(|event| matches!(event, Event::Discard { .. })).count() as u32
}

fn has_parity(case: &Case, task: u32, parity: u32) -> bool {
    let piles = Side::BOTH.into_iter().flat_map(|side| case.inputs(task, side));
    piles.flat_map(|pile| case.keys_in(pile)).all(|key| key % 2 == parity)
}

#[test]
fn pruning() {
    let case = Case::of("pruning");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Prune { .. }));
    assert_eq!((case.page(1).0, orders_read(&case), discarded(&case)), (Left, 1, 0));
    assert_eq!(tried.results(), case.results());
    assert_eq!(orders_read(&case.with("left.filter.column=item left.filter.equals=bed")), orders_read(&tried));
    case.check(&[
        &[],
        &[],
        &[case.with("left.filter=").pages(Left)],
        &[tried.io(), case.io()],
        &[],
        &[orders_read(&tried), discarded(&tried), tried.counted(Counter::MapInput)],
    ]);
}

#[test]
fn small_files() {
    let case = Case::of("small-files");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Send { .. }) && case.page(1).0 == Left);
    assert_eq!(case.sent(), case.tasks() * case.rows(Right));
    assert_eq!(orders_read(&tried), tried.pages(Left));
    let limit = case.run.scenario.tables.left.partition_limit;
    assert!(limit == HIVE_PARTITION_LIMIT && case.refuses("left.partition_limit=3"));
    case.check(&[
        &[],
        &[case.tasks(), case.rows(Left)],
        &[case.pile(1).page_size(), case.pile(1).len(), orders_read(&case), case.pages(Left)],
        &[case.io(), case.with("left.partition_by=").io(), limit],
        &[tried.run.scenario.tables.left.buckets.unwrap()],
        &[tried.tasks()],
    ]);
}

#[test]
fn bucket_map() {
    let case = Case::of("bucket-map");
    assert!(case.refuses("algorithm=map-side bucketing_version="));
    assert!(matches!(case.event(0), Event::Send { .. }) && case.pile(0).len() * 2 == case.rows(Right));
    assert!(case.event(1) == Event::Task { task: 1 } && has_parity(&case, 0, 0) && has_parity(&case, 1, 1));
    assert_eq!((case.io(), case.sent()), (case.all_pages(), case.rows(Right)));
    assert_eq!(case.tried_refusal(), "right.buckets");
    let odd = case.tried_scenario().tables.right.buckets.unwrap();
    let multiple = (odd..).find(|count| !case.refuses(&format!("right.buckets={count} frames=4"))).unwrap();
    case.check(&[
        &[],
        &[case.tasks()],
        &[case.inputs(1, Right)[0].pages(), case.pages(Right)],
        &[case.io()],
        &[odd],
        &[case.tasks(), odd, multiple],
    ]);
}

#[test]
fn sort_merge_bucket() {
    let case = Case::of("sort-merge-bucket");
    assert!(matches!(case.event(0), Event::Mark { .. }) && case.state(0).table.is_none());
    assert!(case.event(1) == Event::Task { task: 1 } && has_parity(&case, 0, 0) && has_parity(&case, 1, 1));
    assert_eq!(case.io(), case.run.outcome.piles.iter().map(|pile| pile.pages()).sum::<u32>());
    assert_eq!(case.tried_refusal(), "frames");
    let large = Measured::of_pages(50, 50, "algorithm=sort-merge-bucket frames=3 both.buckets=2");
    assert_eq!((large.io(), large.frames()), (large.all_pages(), case.frames()));
    case.check(&[
        &[],
        &[],
        &[case.tasks()],
        &[case.io(), case.run.outcome.peak_frames],
        &[],
        &[case.inputs(0, Right)[0].pages(), case.frames_needed("algorithm=bucket-map"), case.frames()],
    ]);
}

#[test]
fn denormalised() {
    let case = Case::of("denormalised");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Read { .. }) && case.pile(0).pages() > case.all_pages());
    let Event::Emit { left, .. } = case.event(1) else { panic!() };
    let customer = |at: u32| case.run.tables[Right].cell(case.run.outcome.results[at as usize].right, 1).shown();
    assert!(left.at > 0 && [0, left.at].map(customer) == ["Bo"; 2]);
    assert_eq!((case.sent(), case.results(), tried.sent()), (0, tried.results(), tried.all_rows()));
    case.check(&[
        &[],
        &[case.pile(0).page_size(), case.rows_per_page(Left), case.all_pages()],
        &[],
        &[case.io(), tried.io(), tried.sent()],
        &[],
        &[tried.sent()],
    ]);
}
