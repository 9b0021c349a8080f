//! One picture for each idea. A phase picks its scene.

mod hash;
mod index;
mod map_join;
mod partition;
mod partition_tree;
mod pipeline;
mod reduce;
mod shuffle;
mod sort;
mod spark;
mod summary;
mod walk;

use super::painter::Painter;
use crate::engine::record::Phase;
use crate::scenario::Algorithm;

pub fn draw(painter: &mut Painter) {
    let Some(phase) = painter.moment.phase() else { return summary::draw(painter) };
    match phase {
        _ if painter.run.scenario.algorithm() == Algorithm::Spark => spark::draw(painter, phase),
        Phase::Sort { .. } | Phase::SortEntries { .. } | Phase::CollectEntries => sort::draw(painter, phase),
        Phase::Loops | Phase::Merge => walk::draw(painter, phase),
        Phase::BuildTree | Phase::Lookups => index::draw(painter),
        Phase::Build | Phase::Probe => hash::draw(painter, phase),
        Phase::Partition { .. } | Phase::Split { .. } => partition::draw(painter, phase),
        Phase::JoinPairs => hash::draw_pair(painter),
        _ => {
            let area = pipeline::hadoop(painter, phase);
            match phase {
                Phase::Map => shuffle::map(painter, area, None),
                Phase::Shuffle | Phase::MergeSegments => reduce::fetch_and_sort(painter, area),
                Phase::Reduce => reduce::reduce(painter, area),
                _ => map_join::draw(painter, area),
            }
        }
    }
}
