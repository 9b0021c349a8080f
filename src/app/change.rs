//! What the controls can do to a scenario.

use crate::data::{Distribution, Generator, Side};
use crate::scenario::{Algorithm, Edit, Scenario};
use crate::text::Phrase;

#[derive(Clone)]
pub enum Change {
    Algorithm(Algorithm),
    Frames(u32),
    RowsPerPage(u32),
    Setting(&'static str, serde_json::Value),
    Swap,
    Table(Side, Edit),
    Generate,
}

impl Change {
    /// Whether it changes what the tables hold, and not just how they are stored or joined.
    pub(super) fn changes_data(&self) -> bool {
        match self {
            Change::Table(_, edit) => edit.changes_data(),
            Change::Generate => true,
            Change::Algorithm(_) | Change::Frames(_) | Change::RowsPerPage(_) | Change::Setting(..) | Change::Swap => {
                false
            }
        }
    }

    pub(super) fn applied_to(self, scenario: &Scenario) -> Result<Scenario, Phrase> {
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
            Change::Frames(frames) => scenario = scenario.with_frames(frames),
            Change::RowsPerPage(rows) => {
                for side in Side::BOTH {
                    scenario.tables[side].rows_per_page = rows;
                }
            }
            Change::Setting(name, value) => {
                // A setting that is back at its default is as if never given.
                scenario.reset(name);
                if !scenario.settings().iter().any(|setting| setting.name == name && setting.value() == value) {
                    scenario.state(name, value);
                }
            }
            Change::Swap => std::mem::swap(&mut scenario.tables.left, &mut scenario.tables.right),
            Change::Table(side, edit) => scenario.tables[side].edit(edit)?,
            Change::Generate => {
                for side in Side::BOTH {
                    let (keys, seed) = (Distribution::Uniform, side.pick(1, 2));
                    let generator = Generator { keys, seed, offset: 1, ..Generator::cycle(side.pick(8, 10), 8) };
                    scenario.tables[side].edit(Edit::Generate(generator))?;
                }
            }
        }
        Ok(scenario)
    }
}
