use super::*;
use crate::data::Choice;

#[test]
fn the_manual_lists_every_algorithm_with_its_options() {
    let manual = include_str!("../../docs/scenarios.md");
    let table = |name| TableSpec::new(name, Source::Generated(Generator::cycle(1, 1)), 1);
    for &algorithm in Algorithm::ALL {
        let name = format!("`{}`", algorithm.word());
        assert!(manual.lines().any(|line| line.starts_with('|') && line.contains(&name)), "{name}");
        for setting in Scenario::new(algorithm, 5, Both { left: table("R"), right: table("S") }).settings() {
            assert!(manual.contains(&format!("`{}`", setting.name)), "{name} {}", setting.name);
        }
    }
}
