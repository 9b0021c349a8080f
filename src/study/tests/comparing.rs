//! Checks Compare's chart and table against the runs that they open.

use super::{compared, lesson};
use crate::diagram::canvas::LINE;
use crate::diagram::class::Kind;
use crate::diagram::{ClickTarget, Room, ShapeKind};
use crate::engine::joins::TableSizes;
use crate::properties::{for_all, recorded, written};
use crate::replay::JoinRun;
use crate::scenario::Algorithm;
use crate::study::compare::{Comparison, Variant, chart, single_machine};
use crate::study::lessons;
use crate::text::Language;
use proptest::bool::weighted;
use proptest::sample::select;
use proptest::strategy::Strategy;
use serde_json::json;

/// A join with too many pairs of rows for the nested loops to be run at every B.
fn large() -> JoinRun {
    let table = |rows: u32| json!({"generate": {"rows": rows, "distinct": 1_000}, "rows_per_page": 20});
    JoinRun::new(written(json!({"algorithm": "grace-hash", "frames": 20, "left": table(2_400), "right": table(1_000)})))
        .unwrap()
}

fn opened(run: &JoinRun, algorithm: Algorithm, frames: u32) -> Option<u64> {
    recorded(&Variant::new(algorithm, frames).of(&run.scenario), 0).map(|run| run.outcome.io.total())
}

#[test]
fn every_point_is_what_its_run_counts_and_the_winner_changes_where_the_strip_says() {
    let run = large();
    let comparison = compared(&run, false);
    assert!(!comparison.point(Algorithm::BlockNestedLoop, 3).unwrap().was_run);
    for (algorithm, &frames) in single_machine().flat_map(|one| comparison.frames.iter().map(move |at| (one, at))) {
        assert_eq!(comparison.point(algorithm, frames).map(|point| point.io), opened(&run, algorithm, frames));
    }
    assert!(comparison.winning_ranges().len() > 2);
    assert_winners_are_those_of_runs(&comparison);
}

/// Checks the winners by running the algorithms at every B.
fn assert_winners_are_those_of_runs(comparison: &Comparison) {
    let ranges = comparison.winning_ranges();
    let covered: Vec<u32> = ranges.iter().flat_map(|(range, _)| range.clone()).collect();
    assert_eq!(covered, Vec::from_iter(3..=*comparison.frames.last().unwrap()));
    let count =
        |algorithm, frames| Some(Variant::new(algorithm, frames).count(&comparison.base, &|_| ()).ok()?.io.total());
    // The block nested loop never costs more than the two plainer loops, which are slow to run.
    let plain_loops = [Algorithm::SimpleNestedLoop, Algorithm::PageNestedLoop];
    for (range, winner) in ranges {
        for frames in range.clone() {
            let others = single_machine().filter(|other| other != winner && !plain_loops.contains(other));
            let least = others.filter_map(|algorithm| Some((count(algorithm, frames)?, algorithm)));
            let (io, least) = (count(*winner, frames).unwrap(), least.min_by_key(|&(io, _)| io));
            assert!(least.is_none_or(|(other, _)| io <= other), "B = {frames}: {winner:?} has {io}, against {least:?}");
        }
    }
}

#[test]
fn the_winner_at_every_b_is_the_one_that_runs_find() {
    let table = || {
        (select(vec!["cycle", "uniform", "zipf"]), 100..1_500u32, 5..30u32, weighted(0.2)).prop_map(
            |(keys, rows, rows_per_page, sorted)| {
                let generate = json!({"keys": keys, "rows": rows, "distinct": 600});
                json!({"generate": generate, "rows_per_page": rows_per_page, "sorted": sorted})
            },
        )
    };
    let (kinds, books) = (vec!["inner", "inner", "left", "full", "semi"], vec!["cmu", "cmu", "garcia-molina"]);
    for_all(12, (table(), table(), select(kinds), select(books)), |(left, right, join, book)| {
        let scenario = json!({
            "algorithm": "sort-merge", "frames": 9, "left": left, "right": right, "join": join,
            "convention": {"book": book},
        });
        assert_winners_are_those_of_runs(&compared(&recorded(&written(scenario), 0).unwrap(), false));
    });
}

/// Hybrid hash join partitions recursively at B = 30, 31, 34 and 35, but not at 32 or 33.
#[test]
fn the_winners_are_right_where_hybrid_hash_costs_more_with_more_frames() {
    let table = |keys: &str, rows: u32, rows_per_page: u32| json!({"generate": {"keys": keys, "rows": rows, "distinct": 600}, "rows_per_page": rows_per_page});
    let (left, right) = (table("uniform", 967, 7), table("zipf", 1_309, 12));
    let scenario = written(json!({"algorithm": "sort-merge", "frames": 9, "left": left, "right": right}));
    assert_winners_are_those_of_runs(&compared(&recorded(&scenario, 0).unwrap(), false));
}

#[test]
#[ignore = "slow"]
fn the_block_loop_wins_briefly_between_two_points_of_the_classic_chart() {
    let scenario = lessons::find("classic").unwrap().join();
    let sizes = TableSizes::of(&crate::engine::prepare(&scenario).unwrap());
    let mut comparison = Comparison::plan(scenario, sizes, false);
    // The nested loops would compare four billion pairs of rows, only to confirm their formulas.
    comparison.variants.retain(|variant| !variant.algorithm.compares_every_pair());
    comparison.count_all();
    let winner = |frames| comparison.winning_ranges().iter().find(|(range, _)| range.contains(&frames)).unwrap().1;
    assert_eq!([168, 169].map(winner), [Algorithm::HybridHash, Algorithm::BlockNestedLoop]);
    let io = [Algorithm::BlockNestedLoop, Algorithm::HybridHash].map(|it| comparison.point(it, 169).unwrap().io);
    assert_eq!(io, [4_000, 4_016]);
}

#[test]
fn no_point_covers_another_and_no_name_is_cut() {
    for id in ["rewind", "sort-or-hash", "classic"] {
        let scenario = lessons::find(id).unwrap().join();
        let sizes = TableSizes::of(&crate::engine::prepare(&scenario).unwrap());
        let comparison = Comparison::plan(scenario, sizes, false);
        for (width, height) in [(600, 440), (340, 340)] {
            let mut points = Vec::new();
            for shape in chart::draw(&comparison, Room { width, height, language: Language::English }).shapes {
                match shape.form {
                    ShapeKind::Text { text, .. } => assert!(!text.contains('…'), "{text}"),
                    ShapeKind::Box { rect, .. } if shape.class.kind == Kind::Point && rect.y > LINE => {
                        assert!(matches!(shape.target, Some(ClickTarget::Open(..))));
                        let is_apart =
                            |&(x, y): &(i32, i32)| (x - rect.x).abs() >= rect.w || (y - rect.y).abs() >= rect.h;
                        assert!(points.iter().all(is_apart), "{id}, {width}: {:?}", shape.whole);
                        points.push((rect.x, rect.y));
                    }
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn the_cluster_join_on_screen_has_the_cost_that_watch_shows() {
    let mut one_mapper = lesson("map-side").scenario;
    one_mapper.reset("rows_per_split");
    for run in [JoinRun::new(one_mapper).unwrap(), lesson("map-side"), lesson("reduce-side"), lesson("bucket-map")] {
        let comparison = compared(&run, true);
        let own = comparison.ranked().into_iter().find(|(variant, _)| variant.algorithm == run.scenario.algorithm());
        assert_eq!(own.unwrap().1.unwrap().as_ref().unwrap().io, run.outcome.io);
    }
}

#[test]
fn sparks_remedies_for_skew_are_rows_of_their_own_whichever_is_on_screen() {
    for id in ["salting", "adaptive-skew"] {
        let scenario = lessons::find(id).unwrap().join();
        let sizes = TableSizes::of(&crate::engine::prepare(&scenario).unwrap());
        let mut comparison = Comparison::plan(scenario, sizes, true);
        comparison.count_all();
        let slowest = |name: &str| {
            let rows = comparison.ranked();
            let row = rows.iter().find(|(variant, _)| {
                variant.name(&comparison.base).plain(crate::text::Language::English).ends_with(name)
            });
            row.unwrap().1.unwrap().as_ref().unwrap().slowest_task
        };
        let own = if id == "salting" { "(salted)" } else { "(adaptive)" };
        assert!(slowest(own) < slowest("SortMergeJoin"), "{id}");
    }
}
