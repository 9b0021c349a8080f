//! Each answer is read from the printed answer key, and checked against the run that its own link opens.

use super::{Brief, MOST_VARIANTS, Paper, Sheets, Topic};
use crate::data::{Choice, Side};
use crate::engine::record::Counter;
use crate::engine::storage::Role;
use crate::engine::tables::ResultRow;
use crate::query::Operator;
use crate::replay::{JoinRun, QueryRun};
use crate::scenario::{Book, JoinScenario, Scenario, Strategy, link};
use crate::text::Language;
use std::collections::HashSet;

fn sheets(topics: &[Topic], book: Book, seed: u32, variants: u32, language: Language) -> Sheets {
    let mut sheets = Sheets::new(
        Brief { topics: topics.to_vec(), book, seed, variants, ..Brief::default() },
        language,
        "/db/".into(),
    );
    while !sheets.is_whole() {
        sheets.add_variant();
    }
    sheets
}

fn between<'a>(text: &'a str, start: &str, end: &'a str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn last_number(text: &str) -> u64 {
    let words = text.split(|letter: char| !letter.is_ascii_digit() && letter != ',');
    words.filter_map(|word| word.replace(',', "").parse().ok()).next_back().unwrap()
}

fn join(scenario: &Scenario) -> JoinRun {
    let Scenario::Join(join) = scenario else { panic!("a query") };
    JoinRun::new(JoinScenario::clone(join)).unwrap()
}

fn query(scenario: &Scenario) -> QueryRun {
    let Scenario::Query(query) = scenario else { panic!("a join") };
    QueryRun::new((**query).clone()).unwrap()
}

fn label(run: &JoinRun, side: Side, row: u32) -> String {
    run.tables[side].cell(row, 1).shown()
}

fn pairs(run: &JoinRun) -> Vec<String> {
    let pair = |row: &ResultRow| Side::BOTH.map(|side| label(run, side, row.of(side).unwrap())).concat();
    run.outcome.results.iter().map(pair).collect()
}

/// The matching pairs in the order that the problem describes: R one block at a time, and S one page at a time.
fn pairs_by_hand(run: &JoinRun, block_rows: usize, page_rows: usize) -> Vec<String> {
    let [left, right] = Side::BOTH.map(|side| (0..run.tables[side].selected_count()).collect::<Vec<_>>());
    let mut pairs = Vec::new();
    for (block, page) in
        left.chunks(block_rows).flat_map(|block| right.chunks(page_rows).map(move |page| (block, page)))
    {
        for (&r, &s) in block.iter().flat_map(|r| page.iter().map(move |s| (r, s))) {
            if run.tables[Side::Left].cell(r, 0) == run.tables[Side::Right].cell(s, 0) {
                pairs.push(label(run, Side::Left, r) + &label(run, Side::Right, s));
            }
        }
    }
    pairs
}

fn partitions(run: &JoinRun) -> String {
    let mut pairs: Vec<_> = run.outcome.details.partitions().iter().collect();
    pairs.sort_by_key(|pair| pair.number);
    let held = |pile, side| {
        assert!(matches!(run.pile(pile).role, Role::Partition { .. }));
        let rows = (0..run.pile(pile).len()).map(|at| label(run, side, run.row(pile.location(at)).id.index()));
        rows.collect::<Vec<_>>().join(" ")
    };
    let said = pairs.iter().map(|pair| {
        format!(
            "Partition {}: {} ⋈ {}",
            pair.number,
            held(pair.piles.left, Side::Left),
            held(pair.piles.right, Side::Right)
        )
    });
    said.collect::<Vec<_>>().join("\n")
}

fn check_answer(topic: Topic, part: usize, answer: &str, runs: &[Scenario]) {
    match (topic, part) {
        (Topic::TraceLoop | Topic::TraceMerge, 0) => {
            let run = join(&runs[0]);
            assert_eq!(answer, pairs(&run).join(", "));
            assert_eq!(
                pairs(&run),
                if topic == Topic::TraceLoop { pairs_by_hand(&run, 4, 2) } else { pairs_by_hand(&run, 1, 6) }
            );
        }
        (Topic::TraceMerge, _) => {
            let broken = join(&runs[0]);
            let lost: Vec<_> =
                pairs_by_hand(&broken, 1, 6).into_iter().filter(|pair| !pairs(&broken).contains(pair)).collect();
            assert_eq!((answer, lost.len() as u64), (&*lost.join(", "), broken.losses.missing_count));
        }
        (Topic::TraceHash, 0) => assert_eq!(answer, partitions(&join(&runs[0]))),
        (Topic::CountHash, 1) => {
            let scenario = join(&runs[0]).scenario;
            assert_eq!(last_number(answer), u64::from(scenario.frames));
            assert!(JoinRun::new(scenario.with_frames(scenario.frames - 1)).is_err());
        }
        (Topic::ChooseAlgorithm, _) => {
            let mut costs: Vec<_> = runs
                .iter()
                .map(|run| join(run).outcome.io.total())
                .zip(["block nested-loop", "sort-merge", "GRACE hash"])
                .collect();
            costs.sort_unstable();
            assert!(answer.starts_with(costs[0].1) && last_number(answer) == costs[0].0 && costs[0].0 < costs[1].0);
        }
        (Topic::ChooseOrder, 2) => {
            let planned = query(&runs[0]).planned;
            let first =
                planned.plan.bottom_up().into_iter().find(|node| matches!(node.operator, Operator::Join { .. }));
            assert_eq!(answer, planned.catalog.aliases(first.unwrap().sources).replace(", ", " ⋈ "));
        }
        (Topic::ChooseOrder | Topic::SqlJoins, _) => {
            assert_eq!(last_number(answer), query(&runs[0]).outcome.unwrap().row_count() as u64)
        }
        (Topic::SqlSubqueries, _) => {
            let outcome = query(&runs[0]).outcome.unwrap();
            let mut ids: Vec<_> = outcome.rows().map(|row| row[0].text().unwrap()).collect();
            ids.sort_unstable();
            assert_eq!(answer, if ids.is_empty() { "No rows".to_owned() } else { ids.join(", ") });
        }
        (Topic::MapReduce, 0) => {
            assert_eq!(last_number(answer), u64::from(join(&runs[0]).outcome.details.slowest_load()))
        }
        (Topic::MapReduce, 1) => {
            let calls: usize = join(&runs[0]).outcome.details.tasks().iter().map(|task| task.calls.len()).sum();
            assert_eq!(last_number(answer), calls as u64);
        }
        (Topic::Spark, 0) => {
            let plan = join(&runs[0]).outcome.details.spark_plan().unwrap();
            let ending = if plan.strategy == Strategy::Broadcast { plan.build.pick("R", "S") } else { "no broadcast" };
            assert!(answer.starts_with(plan.root().name()) && answer.ends_with(ending), "{answer}");
        }
        (Topic::Distributed, _) => {
            assert_eq!(last_number(answer), join(&runs[0]).outcome.counters[Counter::NetworkBytes])
        }
        (Topic::MapReduce | Topic::Spark, _) => {
            assert_eq!(last_number(answer), join(&runs[0]).outcome.counters[Counter::NetworkRecords])
        }
        _ => {
            assert_eq!(last_number(answer), join(&runs[0]).outcome.io.total());
            assert!(last_number(answer) < 3_000, "{answer} is no small number");
        }
    }
}

/// The given data of each problem in each variant, as HTML.
fn givens(sheets: &Sheets, paper: Paper) -> Vec<String> {
    between(&sheets.html(paper), "<div class=\"given\">", "<ol>").into_iter().map(String::from).collect()
}

fn check_seeds(seeds: std::ops::Range<u32>) {
    for seed in seeds {
        let sheets = sheets(Topic::ALL, Book::ALL[seed as usize % Book::ALL.len()], seed, 2, Language::English);
        let key = sheets.html(Paper::Key);
        assert!(!key.contains("Do not use") && !key.contains("could not generate a new problem"), "seed {seed}");
        let problems = between(&key, "<section>", "</section>");
        assert_eq!(problems.len(), 2 * Topic::ALL.len());
        for (problem, &topic) in problems.into_iter().zip(Topic::ALL.iter().cycle()) {
            for (at, part) in between(problem, "<li>", "</li>").into_iter().enumerate() {
                let runs: Vec<_> =
                    between(part, "href=\"/db/#s=", "&amp;").into_iter().map(|it| link::unpack(it).unwrap()).collect();
                check_answer(topic, at, between(part, "class=\"answer\">", "</b>")[0], &runs);
            }
        }
        let given = givens(&sheets, Paper::Sheet);
        assert!(given == givens(&sheets, Paper::Key) && HashSet::<_>::from_iter(&given).len() == given.len());
    }
}

#[test]
fn for_seeds_0_to_99_every_answer_in_the_key_equals_its_run_and_the_variants_differ() {
    check_seeds(0..100);
}

#[test]
#[ignore = "slow"]
fn for_seeds_100_to_199_likewise() {
    check_seeds(100..200);
}

#[test]
fn a_sheet_gives_nothing_away() {
    let sheet = sheets(Topic::ALL, Book::Cmu, 4_711, 1, Language::Korean).html(Paper::Sheet);
    let body = sheet.split_once("<body>").unwrap().1;
    assert!(["answer", "working", "href", "4711"].iter().all(|word| !body.contains(word)) && body.contains("room"));
}

#[test]
fn a_problem_is_the_same_whatever_else_is_on_the_sheet() {
    let alone = givens(&sheets(&[Topic::CountHash], Book::Cmu, 7, 1, Language::English), Paper::Sheet);
    let among =
        givens(&sheets(&[Topic::CountHash, Topic::TraceLoop], Book::Cmu, 7, 3, Language::English), Paper::Sheet);
    assert_eq!(alone[0], among[1]);
    assert_ne!(alone, givens(&sheets(&[Topic::CountHash], Book::Cmu, 8, 1, Language::English), Paper::Sheet));
}

#[test]
fn each_algorithm_is_the_right_choice_in_some_variants() {
    let key = sheets(&[Topic::ChooseAlgorithm], Book::Cmu, 1, 60, Language::English).html(Paper::Key);
    let answers = between(&key, "class=\"answer\">", "</b>");
    let wins = ["block nested-loop", "sort-merge", "GRACE hash"]
        .map(|name| answers.iter().filter(|it| it.starts_with(name)).count());
    assert!(wins.iter().all(|&wins| wins >= 8), "{wins:?}");
}

#[test]
fn the_partitioner_that_the_mapreduce_problem_states_is_hadoops() {
    for (key, reducers) in (1..=9).flat_map(|key| [(key, 2), (key, 3)]) {
        assert_eq!(crate::data::hash::engines::hadoop_text(&key.to_string()) % reducers, (key + 1) % reducers);
    }
}

#[test]
fn the_sizes_that_the_spark_problem_states_are_the_planners() {
    let key = sheets(&[Topic::Spark], Book::Cmu, 1, 30, Language::English).html(Paper::Key);
    for problem in between(&key, "<section>", "</section>") {
        let run = join(&link::unpack(between(problem, "#s=", "&amp;")[0]).unwrap());
        let (cells, bytes) = (between(problem, "<td>", "</td>"), run.outcome.details.spark_plan().unwrap().bytes);
        assert_eq!([cells[2], cells[5]].map(last_number), [bytes.left, bytes.right]);
    }
}

#[test]
fn a_topic_with_no_problem_says_so_and_a_disagreement_is_reported() {
    let problem = super::draw(|| None, &mut HashSet::new());
    assert!(problem.given.plain(Language::English).contains("could not generate a new problem"));
    let warning = super::problem::disagreement(12, 14).unwrap().plain(Language::English);
    assert!(warning.starts_with("Do not use") && super::problem::disagreement(12, 12).is_none());
}

#[test]
#[ignore = "slow"]
fn the_default_book_has_enough_problems_for_the_largest_class() {
    let sheet = sheets(Topic::ALL, Book::Cmu, 1, MOST_VARIANTS, Language::English).html(Paper::Sheet);
    assert!(!sheet.contains("could not generate a new problem"));
}

#[test]
#[ignore = "slow"]
fn every_book_has_enough_problems_for_twice_the_largest_class() {
    for &book in Book::ALL {
        let given = givens(&sheets(Topic::ALL, book, 1, 2 * MOST_VARIANTS, Language::English), Paper::Sheet);
        assert_eq!(HashSet::<_>::from_iter(&given).len(), 2 * MOST_VARIANTS as usize * Topic::ALL.len());
    }
}
