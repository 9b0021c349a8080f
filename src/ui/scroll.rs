//! On a phone the diagram is taller than the screen, so the page scrolls to the part where the step happens.

use super::{browser, room};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use web_sys::Element;

/// The elements that a step or an exercise marks, each with how much it matters that a student sees it.
const MARKED: [(&str, f64); 12] = [
    (".database :is([data-wrong], [data-tint=trouble])", 6.0),
    (".desk :is(.harm, [aria-current], [data-answer])", 6.0),
    (".desk [data-move]", 2.0),
    (".outline [aria-current=true], .passes", 20.0),
    ("#picture .s-pill", 6.0),
    ("#picture .s-chip:is(.s-now, .s-trouble, .s-followed):not(.s-passer *)", 4.0),
    ("#picture .s-ring, .mistake[data-due]", 4.0),
    ("#picture .s-head", 3.0),
    ("#picture .s-page:is(.s-now, .s-trouble):not(.s-passer *)", 2.0),
    ("#picture :is(.s-now, .s-trouble):not(.s-pill, .s-piece, .s-passer *)", 0.5),
    ("#picture .s-pointer", 0.5),
    (".rows-view .s-band.s-active", 0.5),
];
/// The page scrolls once the diagram is drawn, and again when the rows have finished moving.
const WAITS: [u32; 2] = [0, 600];
const MARGIN: f64 = 8.0;

/// The top and the bottom of something, in the window's coordinates.
#[derive(Clone, Copy)]
struct Extent {
    top: f64,
    bottom: f64,
}

/// Dropping the timers cancels the scrolling.
pub fn show_the_step() -> Option<[Timeout; 2]> {
    room::is_phone().then(|| WAITS.map(|milliseconds| Timeout::new(milliseconds, || _ = scroll())))
}

fn scroll() -> Option<()> {
    let height_of = |selector| extents(selector).next().map_or(0.0, |extent| extent.bottom - extent.top);
    let bottom = window().inner_height().ok()?.as_f64()? - height_of(".lower") - MARGIN;
    let visible = Extent { top: height_of(".guide.note") + MARGIN, bottom };
    let weighted = |(selector, weight)| extents(selector).map(move |extent| (extent, weight));
    let marked: Vec<_> = MARKED.into_iter().flat_map(weighted).collect();
    window().scroll_by_with_x_and_y(0.0, best_distance(&marked, visible));
    Some(())
}

/// The shortest distance to scroll that brings the most weight between the note and the sentence.
fn best_distance(marked: &[(Extent, f64)], visible: Extent) -> f64 {
    // Data flows down the page, so of two equal marks the lower one is where the row has arrived.
    let highest = marked.iter().map(|(extent, _)| extent.top).fold(f64::MAX, f64::min);
    let weight_at = |distance: f64| -> f64 {
        let is_shown = |extent: &Extent| {
            let shown = (extent.bottom - distance).min(visible.bottom) - (extent.top - distance).max(visible.top);
            shown + 1.0 >= (extent.bottom - extent.top).min(visible.bottom - visible.top)
        };
        let shown = marked.iter().filter(|(extent, _)| is_shown(extent));
        shown.map(|(extent, weight)| weight * (1.0 + (extent.top - highest) / 5_000.0)).sum()
    };
    let aligned = marked.iter().flat_map(|(extent, _)| [extent.top - visible.top, extent.bottom - visible.bottom]);
    let scored = aligned.chain([0.0]).map(|distance| (weight_at(distance), distance));
    let best = scored.max_by(|one, other| one.0.total_cmp(&other.0).then(other.1.abs().total_cmp(&one.1.abs())));
    best.map_or(0.0, |(_, distance)| distance)
}

fn extents(selector: &str) -> impl Iterator<Item = Extent> + use<> {
    browser::elements::<Element>(selector).into_iter().map(|element| {
        let bounds = element.get_bounding_client_rect();
        Extent { top: bounds.top(), bottom: bounds.bottom() }
    })
}
