use crate::text::Phrase;

messages! {
    /// The types of values, and why a value does not have a type.
    Typing {
        AnInteger => "an integer",
        ANumber => "a number",
        AText => "text",
        ABoolean => "a boolean",
        ADate => "a date",
        ATimestamp => "a timestamp",
        ATime => "a time",
        AnInterval => "an interval",
        Misfit { found: String, wanted: Phrase } => "*{found}* is not {wanted}.",
        DateExample => "Write a date as 2024-03-09.",
        InCell { row: usize, column: String, problem: Phrase } => "Row {row}, column {column}: {problem}",
        OddCell { column: String, row: usize, cell: String, usual: Phrase } => "The column *{column}* is read as text, because *{cell}* in row {row} is not {usual}. Correct or empty such cells, so that the column is not compared as text.",
        BadDefinition => "This table’s definition is not in the form that JoinScope writes. Remove the field, or load the script again.",
        Type => "Type",
        Inferred { kind: String } => "{kind} (inferred)",
        FromCells => "infer from the cells",
        LetterCase { wanted: String, found: String } => "*{wanted}* matches no row, because letter case matters here. The column has {found}.",
    }
}
