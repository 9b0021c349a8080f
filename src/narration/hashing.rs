//! The sentences of the hash joins.

use super::{Caption, aside, emit, loops, names, say};
use crate::data::Side;
use crate::data::hash::Hasher;
use crate::engine::joins::hybrid::{HybridShares, RESIDENT};
use crate::engine::operators::{Fate, PartitionPair};
use crate::engine::record::{Discard, Event, Location, Phase, PileId};
use crate::engine::storage::Role;
use crate::replay::Moment;
use crate::scenario::{HashOptions, Materialize, Options};
use crate::text::{Code, HashStep, Message};

/// A collision is looked for among this many earlier rows, which is more than the stage can show.
const COLLISION_LOOKBACK: u32 = 64;

impl Moment<'_> {
    pub fn pair(&self) -> Option<&PartitionPair> {
        self.state.pair.map(|node| &self.run.outcome.details.partitions()[node as usize])
    }

    /// Nothing unless this is a hybrid join with a share in memory.
    pub fn hybrid_shares(&self) -> Option<HybridShares> {
        self.run.outcome.details.hybrid_shares()
    }

    /// The hash table at work: its rows, its function and its number of buckets.
    pub fn hash_table(&self) -> Option<(PileId, Hasher, u32)> {
        let (pile, buckets) = self.state.table?;
        let Role::HashTable { hasher, .. } = self.run.pile(pile).role else { return None };
        Some((pile, hasher, buckets))
    }

    pub fn bucket_of(&self, location: Location) -> Option<u32> {
        let (_, hasher, buckets) = self.hash_table()?;
        Some(hasher.slot(self.run.tables.key_value(self.run.row(location).key), buckets))
    }

    pub fn is_late(&self) -> bool {
        matches!(self.run.scenario.options, Options::Hash(HashOptions { materialize: Materialize::Late, .. }))
    }
}

fn has_bloom(moment: &Moment) -> bool {
    moment.run.scenario.options.bloom().is_some()
}

pub fn listing(moment: &Moment, phase: Phase) -> Code {
    match phase {
        Phase::Partition { .. } if moment.hybrid_shares().is_some() => Code::HybridPartition,
        Phase::Partition { .. } => Code::Partition,
        Phase::Split { .. } => Code::Split,
        Phase::JoinPairs if moment.pair().is_some_and(|pair| pair.fate == Fate::Loop) => Code::FallbackLoops,
        Phase::JoinPairs => Code::JoinPairs,
        _ if has_bloom(moment) => Code::HashWithBloom,
        _ => Code::Hash,
    }
}

pub fn caption(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    match phase {
        Phase::Partition { .. } | Phase::Split { .. } => {
            filter(moment, event, 1, 1).or_else(|| partition(moment, phase, event))
        }
        Phase::JoinPairs => join_pair(moment, event),
        _ => filter(moment, event, 2, 4).or_else(|| in_memory(moment, event)),
    }
}

fn filter(moment: &Moment, event: Event, add_line: u8, test_line: u8) -> Option<Caption> {
    let run = moment.run;
    let is_absent = |at| run.tables[Side::Left].key_counts[run.row(at).key as usize] == 0;
    let (at, line, message) = match event {
        Event::BloomAdd { at } => (at, add_line, HashStep::BloomAdd),
        Event::BloomPass { at } if is_absent(at) => (at, test_line, HashStep::BloomFalsePositive),
        Event::BloomPass { at } => (at, test_line, HashStep::BloomPass),
        Event::Discard { at, why: Discard::BloomFilter } => (at, test_line, HashStep::BloomStop),
        _ => return None,
    };
    let bits: Vec<String> = run.bloom_bits_of(at).into_iter().map(|bit| bit.to_string()).collect();
    Some(say(line, message, &[&moment.key(at), &names::cut(&bits.join(", "))]))
}

fn in_memory(moment: &Moment, event: Event) -> Option<Caption> {
    let scenario = &moment.run.scenario;
    let Options::Hash(options) = scenario.options else { return None };
    let probe_line = 4 + u8::from(has_bloom(moment));
    Some(match event {
        Event::Begin(Phase::Probe) => say(3, HashStep::BeginProbe, &[&moment.table(Side::Right)]),
        Event::Begin(_) => say(
            0,
            if moment.is_late() { HashStep::BeginLateBuild } else { HashStep::BeginBuild },
            &[
                &moment.table(Side::Left),
                &options.entries_per_page(scenario.tables.left.rows_per_page),
                &scenario.tables.left.rows_per_page,
            ],
        ),
        Event::Read { page, .. } => match (moment.state.phase?, moment.run.pile(page.pile).side?) {
            (Phase::Build, _) => say(0, HashStep::ReadBuild, &[&moment.page_name(page)]),
            (_, Side::Left) => say(probe_line + 1, HashStep::Fetch, &[&moment.page_name(page)]),
            (_, Side::Right) => say(3, HashStep::ReadProbe, &[&moment.page_name(page)]),
        },
        Event::Rehash { buckets } => say(2 - u8::from(has_bloom(moment)), HashStep::Rehash, &[&buckets]),
        _ => return build_and_probe(moment, event, 1, probe_line),
    })
}

fn build_and_probe(moment: &Moment, event: Event, insert_line: u8, probe_line: u8) -> Option<Caption> {
    Some(match event {
        Event::Insert { to, .. } => {
            let (bucket, key) = (moment.bucket_of(to)?, moment.run.row(to).key);
            let insert = say(insert_line, HashStep::Insert, &[&moment.key(to), &bucket, &moment.who(to)]);
            let mut earlier = (to.at.saturating_sub(COLLISION_LOOKBACK)..to.at).map(|at| to.pile.location(at));
            match earlier.find(|&other| moment.run.row(other).key != key && moment.bucket_of(other) == Some(bucket)) {
                Some(other) => insert.then(HashStep::Collision, &[&moment.key(other)]),
                None => insert,
            }
        }
        Event::Probe { at, matches } => {
            let message = if matches == 0 { HashStep::ProbeMiss } else { HashStep::ProbeHit };
            say(probe_line, message, &[&moment.key(at), &moment.bucket_of(at)?, &matches])
        }
        Event::Emit { left, right } => emit(moment, probe_line + 1, left, right),
        _ => return None,
    })
}

fn partition(moment: &Moment, phase: Phase, event: Event) -> Option<Caption> {
    let (run, plan) = (moment.run, moment.hybrid_shares());
    Some(match event {
        Event::Begin(Phase::Partition { side: Side::Left }) => match plan {
            Some(plan) => say(0, HashStep::BeginHybrid, &[&moment.table(Side::Left), &plan.resident_frames]),
            None => say(
                0,
                HashStep::BeginPartitionLeft,
                &[&moment.table(Side::Left), &run.outcome.details.partitions()[0].siblings],
            ),
        },
        Event::Begin(Phase::Partition { side }) => say(0, HashStep::BeginPartitionRight, &[&moment.table(side)]),
        Event::Begin(begun) => {
            let begin = say(0, HashStep::BeginSplit, &[]);
            match run
                .outcome
                .details
                .partitions()
                .iter()
                .find(|node| begun == Phase::Split { level: node.level })?
                .hasher
            {
                Hasher::Mod { divisor: divisor @ 2.. } => begin.then(HashStep::SplitDivides, &[&divisor]),
                _ => begin,
            }
        }
        Event::Pair { node } => {
            let pair = moment.pair()?;
            say(
                0,
                HashStep::Split,
                &[&moment.partition_number(node), &pair.pages[pair.smaller()], &(run.scenario.frames - 2)],
            )
        }
        Event::Read { page, .. } => {
            say(u8::from(matches!(phase, Phase::Split { .. })), HashStep::ReadInput, &[&moment.page_name(page)])
        }
        Event::Route { to, .. } => {
            let Role::Partition { node } = run.pile(to.pile).role else { return None };
            let stays = plan.is_some()
                && node == RESIDENT
                && moment.state.progress(to.pile).pages_on_disk == 0
                && moment.side(to) == Side::Left;
            let route = say(2, HashStep::Route, &[&moment.key(to), &moment.partition_number(node), &moment.who(to)]);
            match (stays, (to.at + 1).is_multiple_of(run.pile(to.pile).page_size())) {
                (true, _) => say(2, HashStep::RouteResident, &[&moment.key(to), &moment.who(to)]),
                (_, true) => route.then(HashStep::RouteFills, &[]),
                _ => route,
            }
        }
        Event::Write { page, .. } if moment.is_full(page) => say(3, HashStep::WriteFull, &[&moment.page_name(page)]),
        Event::Write { page, .. } => say(4, HashStep::WritePartFilled, &[&moment.page_name(page)]),
        Event::Spill { .. } => say(3, HashStep::Spill, &[&plan?.resident_frames]),
        Event::Probe { at, matches } => say(5, HashStep::ProbeResident, &[&moment.key(at), &matches]),
        Event::Emit { left, right } => emit(moment, 5, left, right),
        _ => return None,
    })
}

fn join_pair(moment: &Moment, event: Event) -> Option<Caption> {
    let Some(pair) = moment.pair() else {
        let begin = say(0, HashStep::BeginPairs, &[]);
        let divides = moment.run.scenario.options.hashes_by_mod() && moment.hybrid_shares().is_none();
        return Some(if divides { begin.then(HashStep::BucketsDivide, &[]) } else { begin });
    };
    let (number, smaller) = (moment.partition_number(moment.state.pair?), pair.smaller());
    let table = moment.table(smaller);
    Some(match (event, pair.fate) {
        (Event::Pair { .. }, Fate::Loop) => aside(match pair.hot_key() {
            Some(key) => {
                HashStep::HotKey.with(&[&number, &table, &names::cut(&moment.run.tables.key_cell(key).shown())])
            }
            None => HashStep::Inseparable.with(&[&number]),
        }),
        (Event::Pair { .. }, Fate::Join) => say(0, HashStep::JoinPair, &[&number, &table, &pair.pages[smaller]]),
        (Event::Pair { .. }, _) => say(0, HashStep::SkipPair, &[&number, &table]),
        (_, Fate::Loop) => return loops::nested(moment, event, smaller),
        (Event::Read { page, .. }, _) if page.pile == pair.piles[smaller] => {
            say(1, HashStep::ReadBuild, &[&moment.page_name(page)])
        }
        (Event::Read { page, .. }, _) => say(3, HashStep::ReadProbe, &[&moment.page_name(page)]),
        _ => return build_and_probe(moment, event, 2, 4),
    })
}
