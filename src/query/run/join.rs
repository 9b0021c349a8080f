//! One of a plan's joins, as a scenario for the engine: two tables whose columns are what the join compares.

use super::relation::{NO_ROW, Relation};
use super::{Counted, Runner, Stage};
use crate::data::{Both, Cell, Grid, Side, Value};
use crate::engine::{self, record::Io};
use crate::query::catalog::Catalog;
use crate::query::expr::{Expr, Term};
use crate::query::node::{JoinMethod, Node, Operator};
use crate::query::plan::{Feed, feed, spread};
use crate::scenario::{
    self, Algorithm, Comparator, Filter, JoinKind, Options, Refusal, Scenario, Source, Strategy, TableSpec, limits,
};
use crate::text::{Problem, SqlProblem};
use std::rc::Rc;

const TRUE: Expr = Expr::Literal(Value::Truth(true));

struct Input<'a> {
    plan: &'a Node,
    rows: Relation,
    is_piped: bool,
    rows_per_page: u32,
    /// Of a stored table with a filter: the filter's words, and the rows that pass.
    filter: Option<(String, Vec<u32>)>,
    /// The columns that the engine is given.
    columns: Vec<Expr>,
}

/// A join's ON, in the engine's terms.
#[derive(Default)]
struct Condition {
    key: Vec<Both<usize>>,
    further: Vec<scenario::Term>,
    /// The terms that are about both rows, and are not one comparison.
    left_out: Vec<Term>,
}

impl Runner<'_> {
    pub(super) fn join(&mut self, node: &Node) -> Result<(Relation, Counted), Refusal> {
        let Operator::Join { kind, ref on, method: Some(method) } = node.operator else {
            unreachable!("the planner gives every join a method")
        };
        let catalog = &*self.planned.catalog;
        let mut inputs = Both::try_new(|side| self.input(node.input(side), method.algorithm.revisits(side)))?;
        self.has_given_up = u64::from(inputs.left.rows.len) * u64::from(inputs.right.rows.len) > self.most_pairs;
        if self.has_given_up {
            return Err(Refusal::new("sql", Problem::Superseded));
        }
        if method.algorithm == Algorithm::Spark {
            Side::BOTH.into_iter().for_each(|side| inputs[side].drop_idle_filter());
        }
        let condition = Condition::of(on, &mut inputs, method, catalog);
        let keeps_stage =
            self.keeps_stages && (inputs.left.rows.len + inputs.right.rows.len) as usize <= limits::OPENED_ROWS;
        if keeps_stage {
            Side::BOTH.into_iter().for_each(|side| inputs[side].show_its_columns());
        }
        let mut scenario = self.scenario(kind, method, &inputs, &condition)?;
        let has_overflowed = self.fall_back_if_need_be(node, &mut scenario, &inputs, method);

        let in_join = |refusal: Refusal| {
            let field = if refusal.field == "frames" { "frames" } else { "sql" };
            Refusal::new(field, SqlProblem::InJoin { join: catalog.outline(node), problem: refusal.message })
        };
        check_cross_product(node, &inputs, catalog)?;
        let mut tables = engine::prepare(&scenario).map_err(in_join)?;
        let overflowed = Rc::new(std::cell::Cell::new(None));
        if !condition.left_out.is_empty() {
            tables.further =
                Some(condition.pair_test(&inputs, method.is_swapped, self.planned.catalog.clone(), overflowed.clone()));
        }
        let before = self.io_so_far();
        let outcome =
            engine::execute(&scenario, &tables, 0, &|io| (self.on_progress)([before, io].into_iter().sum::<Io>()));
        if let Some(at) = overflowed.get() {
            return Err(self.overflow(&condition.left_out[at].expr));
        }
        let outcome = outcome.map_err(in_join)?;
        if outcome.results.is_empty() && Side::BOTH.iter().all(|&side| tables[side].selected_count() > 0) {
            self.notices.append(&mut tables.notices);
        }

        let picked = |&side: &Side| {
            let engines = if method.is_swapped { side.other() } else { side };
            inputs[side]
                .rows
                .picking(&outcome.results.iter().map(|row| row.of(engines).unwrap_or(NO_ROW)).collect::<Vec<_>>())
        };
        let rows = kind.result_sides().iter().map(picked).reduce(Relation::beside).unwrap_or_default();
        let left_out = (!condition.left_out.is_empty()).then(|| catalog.condition(&condition.left_out));
        let stage = keeps_stage.then(|| Stage { scenario: scenario.to_json(), left_out });
        let tasks = outcome.details.joining_tasks().map(|task| task.results.len()).collect();
        Ok((rows, Counted { io: outcome.io, has_overflowed, stage, tasks, ..Counted::default() }))
    }

    fn input<'n>(&mut self, plan: &'n Node, is_revisited: bool) -> Result<Input<'n>, Refusal> {
        let (catalog, rows_per_page) = (&self.planned.catalog, plan.estimate.rows_per_page);
        let feed = feed(plan, is_revisited, catalog);
        let Feed::Stored(source) = feed else {
            let (rows, is_piped) = (self.run(plan)?, matches!(feed, Feed::Piped));
            return Ok(Input { plan, rows, is_piped, rows_per_page, filter: None, columns: Vec::new() });
        };
        let (rows, terms) = (self.table(plan.sources.iter().sum(), &plan.columns()), plan.filters());
        let passing = rows.passing(&terms).map_err(|expr| self.overflow(expr))?;
        // The join reads the pages. The operators below it have only their rows to count.
        for node in plan.bottom_up() {
            let rows = if node.inputs.is_empty() { rows.len.into() } else { passing.len() as u64 };
            self.counted.push(Counted { rows, ..Counted::default() });
        }
        let filter = (!terms.is_empty()).then(|| (catalog.condition(&terms), passing));
        Ok(Input {
            plan,
            rows,
            is_piped: false,
            rows_per_page: source.table.rows_per_page,
            filter,
            columns: Vec::new(),
        })
    }

    fn scenario(
        &self,
        kind: JoinKind,
        method: JoinMethod,
        inputs: &Both<Input>,
        on: &Condition,
    ) -> Result<Scenario, Refusal> {
        let (query, catalog) = (&self.planned.query, &*self.planned.catalog);
        let tables = Both::try_new(|side| {
            let (input, key) = (&inputs[side], on.key.iter().map(|columns| columns[side]).collect::<Vec<_>>());
            let key_column = if let [only] = key[..] { input.columns[only].column() } else { None };
            let buckets = key_column
                .filter(|_| method.algorithm == Algorithm::Spark)
                .and_then(|id| spread(input.plan, id, catalog, query.options.partitions));
            let sorted = key_column.is_some_and(|id| input.plan.estimate.order.contains(&id));
            let table = input.table(catalog).map_err(|expr| self.overflow(expr))?;
            Ok::<_, Refusal>(TableSpec { key, sorted, buckets, ..table })
        })?;
        let mut scenario = Scenario::new(method.algorithm, query.frames, tables);
        (scenario.join, scenario.condition) = (kind, on.further.clone());
        match (&mut scenario.options, method.index) {
            (Options::IndexNestedLoop(options), Some(index)) => {
                (options.kind, options.fanout) = (index.kind, index.fanout)
            }
            (Options::Spark(spark), _) => {
                let streamed = inputs[if method.is_swapped { Side::Right } else { Side::Left }].plan;
                let mappers = self.mappers(streamed).filter(|_| method.strategy == Strategy::Broadcast);
                (spark.strategy, spark.partitions) = (method.strategy, mappers.unwrap_or(query.options.partitions));
            }
            _ => {}
        }
        Ok(if method.is_swapped { scenario.swapped() } else { scenario })
    }

    /// Those of a text file, which a broadcast join then has for its tasks.
    fn mappers(&self, input: &Node) -> Option<u32> {
        let files = self.counted[input.scan()?.place_in(&self.planned.plan)].files.as_ref()?;
        Some(files.mappers()?.len().max(1) as u32)
    }

    /// A hash join that the optimiser chose on an estimate that was too low becomes a hybrid one, as in a real engine.
    fn fall_back_if_need_be(
        &self,
        node: &Node,
        scenario: &mut Scenario,
        inputs: &Both<Input>,
        method: JoinMethod,
    ) -> bool {
        let built = &inputs[if method.is_swapped { Side::Right } else { Side::Left }];
        let room = scenario.budget().room();
        let was_expected_to_fit = node.inputs.iter().any(|input| input.estimate.pages() <= room.into());
        let falls_back = method.algorithm == Algorithm::Hash
            && was_expected_to_fit
            && built.passing().div_ceil(built.rows_per_page) > room;
        if falls_back {
            scenario.options = Options::of(Algorithm::HybridHash);
        }
        falls_back
    }
}

fn check_cross_product(join: &Node, inputs: &Both<Input>, catalog: &Catalog) -> Result<(), Refusal> {
    let (rows, limit) = (u64::from(inputs.left.passing()) * u64::from(inputs.right.passing()), limits::RESULT_ROWS);
    if join.join_kind() == Some(JoinKind::Inner) && join.terms().is_empty() && rows > limit {
        let [left, right] = Side::BOTH.map(|side| catalog.outline(join.input(side)));
        return Err(Refusal::new("sql", SqlProblem::CrossProduct { left, right, rows, limit }));
    }
    Ok(())
}

impl Input<'_> {
    fn passing(&self) -> u32 {
        self.filter.as_ref().map_or(self.rows.len, |(_, passing)| passing.len() as u32)
    }

    /// Spark adds IS NOT NULL to most joins. Where every row passes, its column would only add to the bytes that are sent.
    fn drop_idle_filter(&mut self) {
        self.filter.take_if(|(_, passing)| passing.len() == self.rows.len as usize);
    }

    /// Its place among the engine's columns.
    fn column(&mut self, expr: &Expr) -> usize {
        self.columns.iter().position(|known| known == expr).unwrap_or_else(|| {
            self.columns.push(expr.clone());
            self.columns.len() - 1
        })
    }

    /// So that the stage has something to call a row by.
    fn show_its_columns(&mut self) {
        for id in self.plan.columns().into_iter().take(limits::TERMS) {
            self.column(&Expr::Column(id));
        }
    }

    /// A filter becomes one more column, which says whether the row passes. Fails with the expression that overflowed.
    fn table(&self, catalog: &Catalog) -> Result<TableSpec, &Expr> {
        let columns = if self.columns.is_empty() { &[TRUE] } else { &self.columns[..] };
        let mut names: Vec<String> = columns.iter().map(|expr| catalog.text(expr)).collect();
        names.extend(self.filter.iter().map(|(words, _)| format!("({words})")));
        let row = |row: u32| {
            let passes = self.filter.as_ref().map(|(_, passing)| passing.binary_search(&row).is_ok());
            let mut cells = Vec::with_capacity(names.len());
            for expr in columns {
                cells.push(match self.rows.eval(expr, row) {
                    Ok(value) => value.to_key(),
                    Err(_) if passes == Some(false) => Cell::Null,
                    Err(_) => return Err(expr),
                });
            }
            cells.extend(passes.map(|passes| Value::Truth(passes).to_cell()));
            Ok(cells)
        };
        let rows = (0..self.rows.len).map(row).collect::<Result<_, _>>()?;
        let source = Source::Rows(Rc::new(Grid { columns: names, rows }));
        let filter =
            self.filter.as_ref().map(|_| Filter { column: columns.len(), equals: Value::Truth(true).to_cell() });
        Ok(TableSpec {
            piped: self.is_piped,
            filter,
            ..TableSpec::new(&catalog.outline(self.plan), source, self.rows_per_page)
        })
    }
}

impl Condition {
    /// A term about one row becomes a column that is compared with TRUE. An index serves one equality, and the rest are
    /// tested on the rows that it finds.
    fn of(on: &[Term], inputs: &mut Both<Input>, method: JoinMethod, catalog: &Catalog) -> Condition {
        let (sources, mut condition) = (Both::new(|side| inputs[side].plan.sources), Condition::default());
        let indexed =
            method.index.zip(sources.right.iter().next()).map(|(index, at)| catalog.sources[at].columns[index.column]);
        for term in on {
            let one_sided =
                Side::BOTH.into_iter().find(|&side| catalog.sources_of(&term.expr).is_within(sources[side]));
            let flag = one_sided.map(|side| (Comparator::NullSafeEqual, Both::around(side, &*term.expr, &TRUE)));
            let Some((comparator, operands)) = catalog.across(&term.expr, sources).or(flag) else {
                condition.left_out.push(term.clone());
                continue;
            };
            let is_looked_up = |id| condition.key.is_empty() && operands.right.column() == Some(id);
            let is_key = comparator == Comparator::Equal && indexed.is_none_or(is_looked_up);
            if is_key && condition.key.len() < limits::TERMS {
                condition.key.push(Both::new(|side| inputs[side].column(operands[side])));
            } else if condition.further.len() < limits::TERMS {
                let columns = Both::new(|side| inputs[side].column(operands[side]));
                condition.further.push(scenario::Term { columns, comparator });
            } else {
                condition.left_out.push(term.clone());
            }
        }
        // The engine has to know that equal keys are not enough.
        if condition.further.is_empty() && !condition.left_out.is_empty() {
            let columns = Both::new(|side| inputs[side].column(&TRUE));
            condition.further.push(scenario::Term { columns, comparator: Comparator::NullSafeEqual });
        }
        condition
    }

    /// Tests the terms that were left out. `overflowed` is set to the place of one that could not be worked out.
    fn pair_test(
        &self,
        inputs: &Both<Input>,
        is_swapped: bool,
        catalog: Rc<Catalog>,
        overflowed: Rc<std::cell::Cell<Option<usize>>>,
    ) -> engine::tables::PairTest {
        let (rows, left, terms) =
            (Both::new(|side| inputs[side].rows.clone()), inputs.left.plan.sources, self.left_out.clone());
        Rc::new(move |pair: Both<u32>| {
            let pair = if is_swapped { pair.swapped() } else { pair };
            let value = |id| {
                let side = if catalog[id].sources.is_within(left) { Side::Left } else { Side::Right };
                rows[side].value(id, pair[side])
            };
            let holds = |(at, term): (usize, &Term)| term.expr.eval(&value).inspect_err(|_| overflowed.set(Some(at)));
            terms.iter().enumerate().map(holds).all(|truth| truth.is_ok_and(|truth| truth.is_true()))
        })
    }
}
