//! The result as CSV that a spreadsheet opens correctly.

use crate::data::Cell;
use crate::replay::Run;

/// The byte-order mark is what makes Excel read UTF-8.
pub fn result(run: &Run) -> String {
    let mut csv = String::from('\u{feff}');
    push_line(&mut csv, run.tables.result_columns().map(|name| quoted(name)));
    for pair in &run.outcome.results {
        let cells = run.tables.result_cells(*pair);
        push_line(
            &mut csv,
            cells.map(|cell| match &*cell {
                Cell::Text(text) => quoted(text),
                other => other.written().unwrap_or_default().into_owned(),
            }),
        );
    }
    csv
}

fn push_line(csv: &mut String, cells: impl Iterator<Item = String>) {
    csv.push_str(&cells.collect::<Vec<_>>().join(","));
    csv.push_str("\r\n");
}

/// Text is always quoted, whatever separator the spreadsheet expects, and an apostrophe keeps it from being a formula.
fn quoted(text: &str) -> String {
    let guard =
        if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use crate::replay::Run;
    use crate::scenario::{NoFiles, Scenario};

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let json = r#"{"algorithm": "hash", "frames": 3,
            "left": {"columns": ["=k", "이름"], "key": "=k", "rows": [[-1, " =1+1"]]},
            "right": {"columns": ["k", "a", "b"], "key": "k", "rows": [[-1, "say \"hi\", 김", null]]}}"#;
        let run = Run::new(Scenario::from_json(json, &NoFiles).unwrap()).unwrap();
        let lines = ["\u{feff}\"'=k\",\"이름\",\"k\",\"a\",\"b\"", "-1,\"' =1+1\",-1,\"say \"\"hi\"\", 김\",", ""];
        assert_eq!(super::result(&run), lines.join("\r\n"));
    }
}
