use super::*;
use crate::data::hash::Hasher;
use crate::engine::operators::PartitionPair;
use crate::engine::storage::Role;

/// Each number of buckets that the hash table has had.
fn buckets(measured: &Measured) -> Vec<u32> {
    let size = |event| match event {
        Event::Table { buckets, .. } | Event::Rehash { buckets } => Some(buckets),
        _ => None,
    };
    measured.events().filter_map(size).collect()
}

/// The pair that a bookmark turns to, or routes a row into.
fn node(case: &Case, mark: usize) -> &PartitionPair {
    let node = match case.event(mark) {
        Event::Pair { node } => node,
        Event::Route { to, .. } => match case.run.pile(to.pile).role {
            Role::Partition { node } => node,
            other => panic!("{other:?} is no partition"),
        },
        other => panic!("{other:?} has no pair"),
    };
    &case.run.outcome.details.partitions()[node as usize]
}

fn keys(case: &Case, node: &PartitionPair, side: Side) -> Vec<u32> {
    case.keys_in(case.run.pile(node.piles[side]))
}

#[test]
fn hash_join() {
    let case = Case::of("hash-join");
    let (tried, count) = (case.tried(), buckets(&case)[0]);
    assert!([0, 1].iter().all(|&mark| matches!(case.event(mark), Event::Insert { .. })));
    assert!(case.key(0) != case.key(1) && case.key(0) % count == case.key(1) % count);
    assert!(matches!(case.event(2), Event::Probe { .. }) && case.about(2) == "2,lamp");
    assert_eq!((case.io(), tried.io()), (case.all_pages(), case.all_pages()));
    assert_eq!(case.frames_needed("hash=mod"), case.pages(Left) + 2);
    let in_bucket = (0..10).filter(|key| key % count == case.key(2) % count).map(|key| case.rows_with(Left, key)).sum();
    case.check(&[&[], &[count], &[], &[in_bucket, case.rows(Left)], &[case.io()], &[], &buckets(&tried)]);
}

#[test]
fn bloom_filter() {
    let case = Case::of("bloom-filter");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::BloomAdd { .. }));
    assert!(matches!(case.event(1), Event::BloomPass { .. }) && case.rows_with(Left, case.key(1)) == 0);
    assert!(matches!(case.event(2), Event::Discard { why: crate::engine::record::Discard::BloomFilter, .. }));
    assert_eq!((case.missing(), tried.missing(), tried.counted(Counter::BloomStopped)), (0, 0, 0));
    assert_eq!(tried.counted(Counter::BloomOnes), tried.setting("bloom_bits"));
    assert!(case.with("algorithm=grace-hash").writes() < case.with("algorithm=grace-hash bloom_bits=0").writes());
    let fooled = |measured: &Measured| measured.counted(Counter::BloomFalsePositives);
    case.check(&[
        &[case.setting("bloom_bits")],
        &[case.setting("bloom_hashes")],
        &[],
        &[case.key(2)],
        &[case.rows(Right) - case.results(), case.counted(Counter::BloomStopped), fooled(&case)],
        &[tried.setting("bloom_bits")],
        &[fooled(&tried)],
    ]);
}

#[test]
fn materialisation() {
    let case = Case::of("materialisation");
    let (tried, early) = (case.tried(), case.with("materialize=early frames=6"));
    assert_eq!(case.event(0), Event::Begin(Phase::Probe));
    assert!(case.page(1).0 == Left && case.state(1).counters[Counter::Fetches] == 1);
    assert!([&*case, &tried].iter().all(|run| run.counted(Counter::Fetches) == run.results()));
    assert_eq!(tried.results(), tried.rows(Right));
    assert_eq!(case.with("materialize=early frames=6 right.key=buyer").io(), case.all_pages());
    let table = case.run.pile(case.state(0).table.unwrap().0);
    case.check(&[
        &[],
        &[table.len(), table.pages(), case.frames_needed("materialize=early") - 2],
        &[case.results(), case.rows(Right)],
        &[case.io() - early.io()],
        &[],
        &[case.results(), tried.results()],
    ]);
}

#[test]
fn grace() {
    let case = Case::of("grace");
    assert!(matches!(case.event(0), Event::Write { .. }));
    assert_eq!(case.event(1), Event::Begin(Phase::Partition { side: Right }));
    assert_eq!(node(&case, 2).fate, Fate::Join);
    assert_eq!((case.io(), case.tried_refusal().as_str()), (3 * case.all_pages(), "frames"));
    let partition_of = |parity| {
        let has_parity =
            |node| Side::BOTH.iter().flat_map(|&side| keys(&case, node, side)).all(|key| key % 2 == parity);
        case.run.outcome.details.partitions().iter().find(|&node| has_parity(node)).unwrap().number
    };
    case.check(&[
        &[case.pages(Left), case.frames() - 2],
        &[],
        &[partition_of(0), partition_of(1)],
        &[case.partitions(Fate::Join)],
        &[case.io()],
        &[],
        &[case.pages(Left), case.frames_needed("algorithm=hash partitions=")],
    ]);
}

/// Asserts that one round of partitioning handles (B − 1)(B − 2) pages and no more, and gives that.
fn most_pages(frames: u32) -> u32 {
    let (most, edits) = ((frames - 1) * (frames - 2), format!("algorithm=grace-hash hash=mod frames={frames}"));
    assert_eq!([most, most + 1].map(|pages| Measured::of_pages(pages, 2 * pages, &edits).levels()), [1, 2]);
    most
}

#[test]
fn root_n() {
    let case = Case::of("root-n");
    let (tried, partitions, size) = (case.tried(), case.partitions(Fate::Join), node(&case, 1).pages.left);
    assert!(matches!(case.event(0), Event::Route { .. }) && matches!(case.event(1), Event::Pair { .. }));
    assert_eq!((partitions, size, case.levels()), (case.frames() - 1, case.frames() - 2, 1));
    assert_eq!((case.pages(Left), tried.frames()), (most_pages(case.frames()), case.frames() - 1));
    let (fewer, many) = (tried.frames(), 102);
    case.check(&[
        &[],
        &[case.frames(), partitions],
        &[size, partitions, size, case.pages(Left)],
        &[many, most_pages(many)],
        &[],
        &[fewer, fewer - 1, fewer - 2, most_pages(fewer), tried.pages(Left), tried.levels()],
    ]);
}

#[test]
fn grace_count() {
    let case = Case::of("grace-count");
    let (tried, partition) = (case.tried(), case.pile(0));
    assert_eq!(case.page(0), (Left, partition.pages()));
    assert_eq!(case.event(1), Event::Begin(Phase::JoinPairs));
    assert_eq!(tried.io(), 3 * tried.all_pages());
    assert!(case.with("frames=3").added_by(Cause::FurtherPasses) > 0);
    let with_nulls = Case::of("materialisation").with("algorithm=grace-hash materialize=");
    let differences = &with_nulls.run.outcome.formula.as_ref().unwrap().differences;
    let savings: Vec<Cause> = differences.iter().filter(|(_, io)| *io < 0).map(|&(cause, _)| cause).collect();
    assert_eq!(savings, [Cause::NullKeys, Cause::EmptyPartner]);
    case.check(&[
        &[],
        &[partition.len(), partition.pages(), case.pages(Left), case.run.outcome.phases[0].1.writes as u32],
        &[case.writes() - case.all_pages()],
        &[case.io(), case.textbook(), case.added_by(Cause::PartFilledPages)],
        &[tried.rows_per_page(Left)],
        &[],
    ]);
}

#[test]
fn recursive_grace() {
    let case = Case::of("recursive-grace");
    let (tried, parent, child) = (case.tried(), node(&case, 0), node(&case, 1));
    assert_eq!((parent.fate, case.partitions(Fate::Split)), (Fate::Split, 1));
    let Hasher::Mod { divisor } = child.hasher else { panic!() };
    let together = keys(&case, parent, Left);
    assert!(child.level == 1 && !keys(&case, child, Left).contains(&together[0]));
    assert_eq!((tried.frames(), tried.levels()), (case.frames() + 1, 1));
    case.check(&[
        &[],
        &[&together[..], &[parent.siblings]].concat(),
        &[divisor as u32, child.siblings, together[0], case.key(1)],
        &[parent.pages.left + parent.pages.right, case.textbook(), case.io()],
        &[],
        &[tried.frames() - 2],
    ]);
}

#[test]
fn hot_key() {
    let case = Case::of("hot-key");
    let (tried, hot, stuck) = (case.tried(), case.key(0), node(&case, 1));
    assert!(matches!(case.event(0), Event::Route { .. }) && node(&case, 0) == stuck);
    assert_eq!((stuck.fate, stuck.level), (Fate::Loop, 1));
    assert!(Side::BOTH.iter().all(|&side| keys(&case, stuck, side) == [hot; 3] && case.rows(side) == 6));
    assert_eq!(case.with("hash=murmur").partitions(Fate::Loop), 1);
    assert_eq!((tried.frames(), tried.levels(), tried.partitions(Fate::Loop)), (case.frames() + 1, 1, 0));
    let parent = &case.run.outcome.details.partitions()[stuck.parent.unwrap() as usize];
    let moved: Vec<u32> = keys(&case, parent, Left).into_iter().filter(|&key| key != hot).collect();
    case.check(&[
        &[hot],
        &moved,
        &[case.rows_with(Left, hot), case.rows_with(Right, hot)],
        &[case.textbook(), case.io()],
        &[],
        &[hot, parent.pages.left],
    ]);
}

#[test]
fn hybrid_hash() {
    let case = Case::of("hybrid-hash");
    let (tried, grace, resident) = (case.tried(), case.with("algorithm=grace-hash"), node(&case, 0));
    assert_eq!((resident.fate, keys(&case, resident, Left)), (Fate::Resident, vec![1, 4, 5, 8]));
    assert!(matches!(case.event(1), Event::Emit { .. }));
    assert_eq!(case.state(1).phase, Some(Phase::Partition { side: Right }));
    assert_eq!(case.event(2), Event::Begin(Phase::JoinPairs));
    assert_eq!((tried.frames(), tried.writes(), tried.io()), (case.frames() + 1, 0, case.all_pages()));
    let plan = case.run.outcome.details.hybrid_shares().unwrap();
    let kept: Vec<u32> = (0..plan.slots).filter(|&slot| plan.partition_of(slot) == resident.number).collect();
    case.check(&[
        &[],
        &[plan.slots, kept[0], kept[1], plan.resident_frames],
        &[],
        &[case.writes(), grace.writes()],
        &[case.io(), case.with("algorithm=hash frames=6").io(), grace.io()],
        &[],
        &[tried.pages(Left)],
    ]);
}
