//! What the controls can do to a scenario.

use crate::data::import::{self, Separator};
use crate::data::{Both, Choice, Distribution, Generator, Side};
use crate::query::prepare;
use crate::scenario::{
    Algorithm, Comparator, Convention, Edit, GridEdit, Insert, JoinKind, JoinPredicate, JoinScenario, Movement,
    Obstacle, Query, QueryOptions, RowSource, Scenario, Strategy, TableEdit,
};
use crate::study::plans::Pins;
use crate::text::{DistributedText, Phrase, Ui};

#[derive(Clone)]
pub enum Change {
    Algorithm(Algorithm),
    Kind(JoinKind),
    /// Replaces the whole ON clause.
    Predicates(Vec<JoinPredicate>),
    Convention(Convention),
    Frames(u32),
    RowsPerPage(u32),
    Setting(&'static str, serde_json::Value),
    Swap,
    Table(Side, Edit),
    /// Removes both tables' placements, so that the strategy's default placements apply.
    UsualPlacements,
    Generate,
    Query(QueryChange),
}

#[derive(Clone)]
pub enum QueryChange {
    TypedSql(String),
    PastedSql(String),
    Options(QueryOptions),
    Pin(Pins),
    Insert(Option<Insert>),
    Table(usize, TableEdit),
    AddStatedTable,
    RemoveTable(usize),
}

/// How much of a scenario a change touches.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only how the tables are stored or joined.
    Settings,
    /// One keystroke in the SQL editor.
    Sql,
    /// One cell: the index of its table, its row and its column.
    Cell(usize, usize, usize),
    /// A table's name, key, or some of its rows or columns.
    Rows,
    /// A whole table, replaced by a typed list of keys.
    Keys,
    /// A whole table, replaced by a paste, a file or Generate.
    Import,
}

impl Reach {
    /// Whether a change of this reach loses the table's data.
    /// Typing keys over a plain list of keys does not count as a loss.
    pub(super) fn discards(self, table: &RowSource) -> bool {
        match (self, table) {
            (Reach::Settings | Reach::Sql | Reach::Cell(..) | Reach::Rows, _) => false,
            (Reach::Keys, RowSource::Rows(grid)) => !Edit::is_key_list(grid),
            (Reach::Keys | Reach::Import, _) => true,
        }
    }
}

impl Change {
    pub(super) fn reach(&self) -> Reach {
        match self {
            &Change::Table(side, Edit::Grid(GridEdit::SetCell { row, column, .. })) => {
                Reach::Cell(side as usize, row, column)
            }
            Change::Query(change) => change.reach(),
            Change::Table(_, Edit::Keys(_)) => Reach::Keys,
            Change::Generate | Change::Table(_, Edit::Replace { .. }) => Reach::Import,
            Change::Table(_, edit) if edit.changes_data() => Reach::Rows,
            Change::Predicates(_) => Reach::Rows,
            Change::Table(..)
            | Change::Kind(_)
            | Change::Algorithm(_)
            | Change::Convention(_)
            | Change::Frames(_)
            | Change::RowsPerPage(_)
            | Change::Setting(..)
            | Change::UsualPlacements
            | Change::Swap => Reach::Settings,
        }
    }

    /// A change that is meant for the other kind of scenario does nothing.
    pub(super) fn applied_to(self, scenario: &Scenario) -> Result<Scenario, Phrase> {
        match (self, scenario) {
            (change, Scenario::Join(join)) => change.applied_to_join(join).map(Scenario::from),
            (Change::Query(change), Scenario::Query(query)) => change.applied_to(query).map(Scenario::from),
            (Change::Frames(frames), Scenario::Query(query)) => Ok(Query { frames, ..Query::clone(query) }.into()),
            _ => Ok(scenario.clone()),
        }
    }

    pub(super) fn applied_to_join(self, scenario: &JoinScenario) -> Result<JoinScenario, Phrase> {
        let mut scenario = scenario.clone();
        match self {
            Change::Algorithm(algorithm) => {
                scenario = scenario.under(algorithm);
                if matches!(algorithm, Algorithm::BucketMap | Algorithm::SortMergeBucket) {
                    let buckets = scenario.tables.left.buckets.or(scenario.tables.right.buckets).unwrap_or(2);
                    for side in Side::BOTH {
                        scenario.tables[side].buckets.get_or_insert(buckets);
                    }
                }
            }
            Change::Kind(kind) => scenario.join = kind,
            Change::Predicates(predicates) => scenario.join_on(predicates),
            Change::Convention(convention) => scenario.convention = convention,
            Change::Frames(frames) => scenario = scenario.with_frames(frames),
            Change::RowsPerPage(rows) => {
                for side in Side::BOTH {
                    scenario.tables[side].rows_per_page = rows;
                }
            }
            Change::Setting(name, value) => {
                let was_scaled = scenario.cluster.is_scaled();
                // A setting that is back at its default is removed from the scenario.
                scenario.reset(name);
                if !scenario.settings().iter().any(|setting| setting.name == name && setting.value() == value) {
                    scenario.state(name, value);
                }
                if scenario.cluster.is_scaled() && !was_scaled {
                    scenario = scenario.with_real_size_settings();
                }
            }
            Change::UsualPlacements => (scenario.tables.left.placement, scenario.tables.right.placement) = (None, None),
            Change::Query(_) => {}
            Change::Swap => scenario = scenario.swapped(),
            Change::Table(side, edit) => scenario.edit(side, edit)?,
            Change::Generate => {
                for side in Side::BOTH {
                    let (keys, seed) = (Distribution::Uniform, side.pick(1, 2));
                    let generator = Generator { keys, seed, offset: 1, ..Generator::cycle(side.pick(8, 10), 8) };
                    scenario.edit(side, Edit::Generate(generator))?;
                }
            }
        }
        Ok(scenario)
    }
}

impl QueryChange {
    fn reach(&self) -> Reach {
        match self {
            QueryChange::TypedSql(_) => Reach::Sql,
            &QueryChange::Table(at, TableEdit::Grid(GridEdit::SetCell { row, column, .. })) => {
                Reach::Cell(at, row, column)
            }
            QueryChange::Table(_, edit) if edit.changes_data() => Reach::Rows,
            QueryChange::AddStatedTable => Reach::Rows,
            QueryChange::RemoveTable(_) => Reach::Import,
            _ => Reach::Settings,
        }
    }

    fn applied_to(self, query: &Query) -> Result<Query, Phrase> {
        let mut query = query.clone();
        match self {
            QueryChange::TypedSql(sql) => {
                query.sql = sql;
                // An error with no position in the SQL means that the pinned plan choices no longer fit the query.
                if query.options.has_pins() && prepare(query.clone()).is_err_and(|unplanned| unplanned.span.is_none()) {
                    query.options = query.options.unpinned();
                }
            }
            QueryChange::PastedSql(sql) => (query.sql, query.options) = (sql, query.options.unpinned()),
            QueryChange::Options(options) => query.options = options,
            QueryChange::Pin(pins) => query.options = pins.on(&query.options),
            QueryChange::Insert(insert) => query.insert = insert,
            QueryChange::Table(at, edit) => query.edit(at, edit)?,
            QueryChange::AddStatedTable => query.add_stated_table()?,
            QueryChange::RemoveTable(at) if at < query.tables.len() => _ = query.tables.remove(at),
            QueryChange::RemoveTable(_) => {}
        }
        Ok(query)
    }
}

/// Returns the changes that would each let the scenario run, if its algorithm cannot do its join.
/// The most likely fix comes first.
pub fn fixes(scenario: &JoinScenario) -> Vec<(Phrase, Change)> {
    if let Some(options) = scenario.distributed() {
        return distributed_fixes(scenario, options.strategy);
    }
    let by_loop = (Ui::UseBlockLoop, Change::Algorithm(Algorithm::BlockNestedLoop));
    let by_shuffle = (Ui::UseReduceSide, Change::Algorithm(Algorithm::ReduceSide));
    let fixes = match scenario.obstacle() {
        None => Vec::new(),
        Some(Obstacle::NoEquality) if scenario.algorithm() == Algorithm::Spark => {
            vec![(Ui::LetSparkChoose, Change::Setting("strategy", Strategy::Auto.word().into())), by_loop]
        }
        Some(Obstacle::NoEquality) => vec![by_loop],
        Some(Obstacle::RightRowsUnseen) if scenario.join == JoinKind::Right => vec![(Ui::Swap, Change::Swap), by_loop],
        Some(_) if scenario.algorithm().on_cluster() => vec![by_shuffle, by_loop],
        Some(_) => vec![by_loop],
    };
    fixes.into_iter().map(|(name, change)| (name.phrase(), change)).collect()
}

fn distributed_fixes(scenario: &JoinScenario, strategy: Movement) -> Vec<(Phrase, Change)> {
    let by = |name: DistributedText, strategy: Movement| {
        (name.phrase(), Change::Setting("strategy", strategy.word().into()))
    };
    let mut fixes = vec![
        by(DistributedText::UseShipping, Movement::Ship),
        by(DistributedText::UsePartitioning, Movement::Hash),
        by(DistributedText::UseBroadcast, Movement::Broadcast),
        (Ui::Swap.phrase(), Change::Swap),
    ];
    fixes.splice(
        ..0,
        strategy.needs_whole_tables().then(|| (DistributedText::PutOnOneMachine.phrase(), Change::UsualPlacements)),
    );
    let runs =
        |change: &Change| change.clone().applied_to_join(scenario).is_ok_and(|fixed| fixed.check_algorithm().is_ok());
    fixes.retain(|(_, change)| scenario.check_algorithm().is_err() && runs(change));
    fixes.truncate(2);
    fixes
}

/// Suggests a predicate to add: an equality between two columns that are not compared yet.
/// Columns with the same name are preferred.
pub fn new_predicate(scenario: &JoinScenario) -> JoinPredicate {
    let (predicates, names) = (scenario.predicates(), Both::new(|side| scenario.tables[side].columns()));
    let unused = |side: Side| {
        let is_unused = |&column: &usize| predicates.iter().all(|predicate| predicate.columns[side] != column);
        (0..names[side].len()).filter(is_unused).collect::<Vec<_>>()
    };
    let unused = Both::new(unused);
    let namesakes = unused.left.iter().find_map(|&left| {
        unused.right.iter().find(|&&right| names.left[left] == names.right[right]).map(|&right| Both { left, right })
    });
    let columns = namesakes.unwrap_or(Both::new(|side| unused[side].first().copied().unwrap_or(0)));
    JoinPredicate { columns, comparator: Comparator::Equal }
}

/// Splits a line that was pasted into a cell, or returns `None` if the line is not a row. A line is a row if it has
/// tabs, or if another separator splits it into exactly `width` cells. `width` is given only where a whole row fits.
pub fn pasted_row(text: &str, width: Option<usize>) -> Option<Vec<String>> {
    let line = text.trim_matches(['\r', '\n']);
    let split = |separator: &Separator| {
        let cells = import::cells(line, separator)?;
        (cells.len() > 1 && (*separator == Separator::TAB || Some(cells.len()) == width)).then_some(cells)
    };
    (!line.contains(['\r', '\n']))
        .then(|| [Separator::TAB, Separator::COMMA, Separator::SEMICOLON, Separator::BAR].iter().find_map(split))?
}
