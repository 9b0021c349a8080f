use crate::text::Phrase;

messages! {
    /// Why a script is refused, and what its reader should know about one that was loaded.
    Script {
        TooLarge { megabytes: usize } => "This script is larger than {megabytes} MB. Open its large tables as CSV files.",
        Refused { what: String } => "*{what}* could change rows, and JoinScope cannot run it. Remove this statement, or replace it with plain INSERT, UPDATE or DELETE statements.",
        OtherFile { what: String } => "*{what}* reads data that is not in this script. Remove the line, and open that file after the script.",
        NotAStatement { found: String } => "No SQL statement starts with *{found}*. If this line is a comment, start it with two hyphens (--).",
        MissingSemicolon => "A semicolon is missing before this statement.",
        ChangeWithJoin { verb: String } => "*{verb}* is supported only on one table. Refer to other tables in a subquery.",
        NotCreated { name: String } => "There is no table *{name}* yet. Add its CREATE TABLE statement first.",
        NotListed { name: String } => "The table *{name}* is generated, so a script cannot change its rows.",
        CreatedTwice { name: String } => "This script has created *{name}* already. Add DROP TABLE before this statement, or rename one of the tables.",
        TableColumns { limit: u32 } => "A table needs from 1 to {limit} columns.",
        NoSequence { name: String } => "There is no sequence *{name}*. Add its CREATE SEQUENCE statement to this script.",
        InColumn { column: String, problem: Phrase } => "In the column {column}: {problem}",
        InDefault { column: String, problem: Phrase } => "The value of the column {column} cannot be calculated. {problem}",
        NullNotAllowed { column: String } => "This row has NULL in *{column}*, which is NOT NULL or part of the primary key. Give the column a value.",
        RepeatedKey { table: String, key: String } => "The table {table} already has a row with the key *{key}*. Remove the repeated row.",
        WouldFireTrigger { table: String } => "This statement would fire a *trigger* on {table}, and JoinScope does not run triggers. Remove the CREATE TRIGGER statement, or load a dump that was made after the triggers ran.",
        ViewsLeftOut { names: String } => "Views are not loaded: {names}. To use a view, copy its SELECT into a WITH clause.",
        MonthFirst { column: String } => "The dates in {column} were read as month/day/year. If they are day/month/year, start the script with SET DATEFORMAT dmy;",
        TypeDropped { column: String, problem: Phrase } => "The column {column} does not keep its declared type. {problem}",
        Loaded { tables: usize, rows: u64 } => "The database now has {tables:table/tables} and {rows:row/rows}.",
        NoChange => "These statements leave the database as it was.",
        NoEnd => "This block has a BEGIN with no END.",
        ComparedAsText { column: String } => "The column {column} is loaded as text, so it is sorted and compared alphabetically.",
        Replaced { names: String } => "The script replaced these earlier tables: *{names}*.",
        UnlikeMySql => "Unlike in MySQL, queries here heed letter case in text, and 7 / 2 is 3.",
        UnlikeSqlServer => "Unlike in SQL Server, queries here heed letter case in text, and LIKE has no [a-z] patterns.",
        UnlikeOracle => "Unlike in Oracle, dates here are written as 1981-02-20, || with a NULL gives NULL, and 7 / 2 is 3.",
    }
}
