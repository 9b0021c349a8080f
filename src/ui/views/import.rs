//! The preview of a table that is being brought in.

use super::data::file_input;
use super::widgets::{chooser, labelled, switch};
use crate::data::import::{Separator, Sheet};
use crate::data::{Choice, Side};
use crate::narration::names;
use crate::text::Data;
use crate::ui::action::Action;
use crate::ui::html::{Node, button, div, span, tag, value_of};
use crate::ui::import::{Import, ImportAction};
use crate::ui::model::Model;
use yew::virtual_dom::ListenerKind;

const ROWS_SHOWN: usize = 5;
const COLUMNS_SHOWN: usize = 12;
/// WHATWG labels, after UTF-8, with the names that people know them by.
const ENCODINGS: [(&str, &str); 8] = [
    ("euc-kr", "CP949 / EUC-KR (한국어)"),
    ("windows-1252", "Windows-1252 / Latin-1"),
    ("utf-16le", "UTF-16 LE"),
    ("utf-16be", "UTF-16 BE"),
    ("windows-1250", "Windows-1250"),
    ("windows-1251", "Windows-1251"),
    ("shift_jis", "Shift JIS"),
    ("gbk", "GBK"),
];

fn act(action: ImportAction) -> Action {
    Action::Import(action)
}

pub fn view(model: &Model, import: &Import) -> Node {
    let sheet = import.sheet.as_ref().and_then(|sheet| sheet.as_ref().ok());
    let typed = |event: &_| Some(act(ImportAction::Text(Some(value_of(event)))));
    let source = match &import.file {
        Some(file) => tag("p", "").child(tag("b", "").text(file.name())),
        None => tag("textarea", "")
            .attr("aria-label", model.say(Data::PasteHere))
            .attr("placeholder", model.say(Data::PasteHere))
            .flag("autofocus", true)
            .value(import.text.clone())
            .on(ListenerKind::oninput, Box::new(typed)),
    };
    let preview = match &import.sheet {
        Some(Ok(sheet)) => preview(model, sheet, import.key),
        Some(Err(message)) => model.prose(tag("p", "warning").fixed("role", "alert"), message),
        None => tag("p", "muted").text(if import.file.is_some() { model.say(Data::Reading) } else { String::new() }),
    };
    let other = &model.session.scenario.tables[import.side.other()];
    let rekeyed = import.other_key.filter(|_| sheet.is_some()).and_then(|key| other.columns().into_iter().nth(key));
    let rekeyed = rekeyed.map(|column| {
        tag("p", "").text(model.say(Data::Rekeyed { table: names::cut(&other.name), column: names::cut(&column) }))
    });
    let accept =
        button("primary", act(ImportAction::Accept)).flag("disabled", sheet.is_none()).text(model.say(Data::Accept));
    div("import")
        .child(source)
        .child(fields(model, import, sheet))
        .child(preview)
        .maybe(rekeyed)
        .child(div("toolbar").child(accept).child(file_input(model, Some(import.side))))
}

fn fields(model: &Model, import: &Import, sheet: Option<&Sheet>) -> Node {
    let names = |names: &[Data]| names.iter().map(|name| model.say(name.clone())).collect::<Vec<_>>();
    let name = model.field(
        "import-name".into(),
        import.name.clone(),
        true,
        Box::new(|name| Ok(act(ImportAction::Name(name.into())))),
    );
    let separator = sheet.map(|sheet| sheet.separator).or(import.separator).unwrap_or(Separator::Comma);
    let separators = names(&[Data::Tab, Data::Bar, Data::Semicolon, Data::Comma]);
    let encodings = [model.say(Data::Utf8)].into_iter().chain(ENCODINGS.map(|(_, name)| name.to_owned())).collect();
    let encoding = ENCODINGS.iter().position(|&(label, _)| label == import.encoding).map_or(0, |at| at + 1);
    let set_encoding = |at: usize| act(ImportAction::Encoding(at.checked_sub(1).map_or("utf-8", |at| ENCODINGS[at].0)));
    let key = |sheet: &Sheet| {
        chooser(
            "import-key".into(),
            model.say(Data::Key),
            sheet.columns.clone(),
            import.key,
            Box::new(|at| act(ImportAction::Key(at))),
        )
    };
    div("fields")
        .child(chooser(
            "import-side".into(),
            model.say(Data::Use),
            names(&[Data::Left, Data::Right]),
            import.side as usize,
            Box::new(|at| act(ImportAction::Side(Side::BOTH[at]))),
        ))
        .child(labelled("import-name".into(), model.say(Data::Name), name))
        .child(chooser(
            "import-separator".into(),
            model.say(Data::Separator),
            separators,
            separator as usize,
            Box::new(|at| act(ImportAction::Separator(Separator::ALL[at]))),
        ))
        .child(switch(
            "import-header".into(),
            model.say(Data::Header),
            import.header,
            act(ImportAction::Header(!import.header)),
        ))
        .maybe(sheet.map(key))
        .maybe(import.file.is_some().then(|| {
            chooser("import-encoding".into(), model.say(Data::Encoding), encodings, encoding, Box::new(set_encoding))
        }))
}

fn preview(model: &Model, sheet: &Sheet, key: usize) -> Node {
    let line = |kind: &'static str, texts: &mut dyn Iterator<Item = String>| {
        let cell =
            |(column, text): (usize, String)| tag(kind, "").flag("data-key", column == key).text(names::cut(&text));
        tag("tr", "").children(texts.take(COLUMNS_SHOWN).enumerate().map(cell))
    };
    let rows = sheet.rows.iter().take(ROWS_SHOWN).map(|row| line("td", &mut row.iter().map(|cell| cell.shown())));
    let table = tag("table", "")
        .child(tag("thead", "").child(line("th", &mut sheet.columns.iter().cloned())))
        .child(tag("tbody", "").children(rows));
    div("")
        .child(div("grid").fixed("tabindex", "0").child(table))
        .child(span("muted", model.say(Data::Size { rows: sheet.rows.len(), columns: sheet.columns.len() })))
        .children(sheet.notices.iter().take(5).map(|notice| model.prose(tag("p", "warning"), notice)))
}
