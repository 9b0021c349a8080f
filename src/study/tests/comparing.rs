//! Compare's chart and table against the runs that they open.

use super::{compared, lesson};
use crate::engine::joins::Sizes;
use crate::properties::{recorded, written};
use crate::replay::Run;
use crate::scenario::Algorithm;
use crate::stage::canvas::LINE;
use crate::stage::class::Kind;
use crate::stage::{Form, Room, Target};
use crate::study::compare::{Comparison, Variant, chart, single_machine};
use crate::study::lessons;
use crate::text::Language;
use serde_json::json;

/// With too many pairs of rows for the nested loops to be run at every B.
fn large() -> Run {
    let table = |rows: u32| json!({"generate": {"rows": rows, "distinct": 1_000}, "rows_per_page": 20});
    Run::new(written(json!({"algorithm": "grace-hash", "frames": 20, "left": table(2_400), "right": table(1_000)})))
        .unwrap()
}

fn opened(run: &Run, algorithm: Algorithm, frames: u32) -> Option<u64> {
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
    let reigns = comparison.reigns();
    assert!(reigns.len() > 2 && reigns.windows(2).all(|pair| pair[0].0.end() + 1 == *pair[1].0.start()));
    for (reign, winner) in reigns {
        for frames in [*reign.start(), *reign.end()] {
            let least = single_machine().filter_map(|algorithm| opened(&run, algorithm, frames)).min();
            assert_eq!(opened(&run, winner, frames), least, "{winner:?}, B = {frames}");
        }
    }
}

#[test]
fn no_point_covers_another_and_no_name_is_cut() {
    for id in ["rewind", "sort-or-hash", "classic"] {
        let scenario = lessons::find(id).unwrap().scenario();
        let sizes = Sizes::of(&crate::engine::prepare(&scenario).unwrap());
        let comparison = Comparison::plan(scenario, sizes, false);
        for (width, height) in [(600, 440), (340, 340)] {
            let mut points = Vec::new();
            for shape in chart::draw(&comparison, Room { width, height, language: Language::English }).shapes {
                match shape.form {
                    Form::Text { text, .. } => assert!(!text.contains('…'), "{text}"),
                    Form::Box { rect, .. } if shape.class.kind == Kind::Point && rect.y > LINE => {
                        assert!(matches!(shape.target, Some(Target::Open(..))));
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
fn the_cluster_join_on_screen_has_the_figure_that_watch_shows() {
    let mut one_mapper = lesson("map-side").scenario;
    one_mapper.reset("rows_per_split");
    for run in [Run::new(one_mapper).unwrap(), lesson("map-side"), lesson("reduce-side"), lesson("bucket-map")] {
        let comparison = compared(&run, true);
        let own = comparison.ranked().into_iter().find(|(variant, _)| variant.algorithm == run.scenario.algorithm());
        assert_eq!(own.unwrap().1.unwrap().as_ref().unwrap().io, run.outcome.io);
    }
}

#[test]
fn sparks_cures_for_skew_are_rows_of_their_own_whichever_is_on_screen() {
    for id in ["salting", "adaptive-skew"] {
        let scenario = lessons::find(id).unwrap().scenario();
        let sizes = Sizes::of(&crate::engine::prepare(&scenario).unwrap());
        let mut comparison = Comparison::plan(scenario, sizes, true);
        comparison.count_all();
        let slowest = |name: &str| {
            let rows = comparison.ranked();
            let row =
                rows.iter().find(|(variant, _)| variant.name().plain(crate::text::Language::English).ends_with(name));
            row.unwrap().1.unwrap().as_ref().unwrap().slowest_task
        };
        let own = if id == "salting" { "(salted)" } else { "(adaptive)" };
        assert!(slowest(own) < slowest("SortMergeJoin"), "{id}");
    }
}
