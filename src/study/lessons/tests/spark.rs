use super::*;
use crate::engine::cluster::Operator::*;

#[test]
fn sort_merge() {
    let case = Case::of("spark-sort-merge");
    let tried = case.tried();
    assert_eq!([SortMergeJoin, Exchange, Sort].map(|operator| case.operators(operator)), [1, 2, 2]);
    assert!(matches!(case.event(0), Event::Write { .. }));
    assert_eq!(case.state(0).phase, Some(Phase::Exchange { side: Left }));
    let Event::Sorted { from, .. } = case.event(1) else { panic!() };
    assert!(!case.run.pile(from.pile).keys.is_sorted() && case.state(1).phase == Some(Phase::JoinTasks));
    assert!(matches!(case.event(2), Event::Rewind { .. }) && case.counted(Counter::PeakHeld) == 1);
    assert_eq!(case.sent(), case.all_rows());
    case.check(&[&[], &[], &[], &[], &[case.sent(), case.io()], &[tried.tasks()], &tried.loads()]);
}

#[test]
fn broadcast() {
    let case = Case::of("spark-broadcast");
    let (tried, bytes) = (case.tried(), case.run.tables[Right].bytes() as u32);
    assert_eq!((case.event(0), case.operators(BroadcastHashJoin)), (Event::Begin(Phase::Broadcast), 1));
    assert!(matches!(case.event(1), Event::Send { .. }) && case.pile(1).side == Some(Right));
    assert_eq!((case.sent(), case.writes()), (case.tasks() * case.rows(Right), 0));
    let threshold = |measured: &Measured| measured.setting("broadcast_threshold");
    case.check(&[
        &[],
        &[bytes, threshold(&case), threshold(&case.with("broadcast_threshold=")) >> 20],
        &[case.rows(Left)],
        &[case.io(), tried.io()],
        &[threshold(&tried)],
        &[bytes, tried.operators(Exchange), tried.operators(Sort)],
    ]);
}

#[test]
fn shuffled_hash() {
    let case = Case::of("spark-shuffled-hash");
    let (tried, sorting) = (case.tried(), case.with("strategy=sort-merge"));
    assert_eq!([ShuffledHashJoin, Sort].map(|operator| case.operators(operator)), [1, 0]);
    assert!(matches!(case.event(0), Event::Insert { .. }) && case.about(0) == "2,Bo");
    assert!(matches!(case.event(1), Event::Probe { .. }) && case.about(1) == "2,lamp,Jan");
    assert_eq!((case.io(), case.loads(), tried.tasks()), (sorting.io(), sorting.loads(), 1));
    let held = case.counted(Counter::PeakHeld);
    case.check(&[&[], &[held, case.rows(Right)], &[], &[case.io()], &[], &[tried.counted(Counter::PeakHeld), held]]);
}

#[test]
fn bucketed() {
    let case = Case::of("spark-bucketed");
    let (tried, plain) = (case.tried(), case.with("left.buckets="));
    assert_eq!(case.event(0), Event::Begin(Phase::Exchange { side: Right }));
    assert_eq!(case.with("partitions=5").tasks(), case.run.scenario.tables.left.buckets.unwrap());
    let Event::Sorted { from, .. } = case.event(1) else { panic!() };
    assert!(!case.run.pile(from.pile).keys.is_sorted() && case.pile(1).side == Some(Left));
    assert_eq!([tried.operators(Exchange), tried.writes(), tried.sent(), tried.operators(Sort)], [0, 0, 0, 2]);
    case.check(&[
        &[],
        &[case.operators(Exchange), plain.operators(Exchange)],
        &[],
        &[case.sent(), case.all_rows(), plain.io(), case.io()],
        &[],
        &[tried.tasks()],
    ]);
}
