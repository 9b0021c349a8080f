//! The page's address: what it shows, written in the fragment so that the site can live at any path.

use crate::data::{Choice, Side};
use crate::engine::tables::RowId;
use crate::replay::QueryView;
use crate::scenario::{Book, limits};
use crate::study::calculator::MOST_HUNDREDTHS;
use crate::text::{Language, hundredths, parse_hundredths};

/// The scenario that an address opens.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Subject {
    #[default]
    Opening,
    Example(String),
    /// A scenario that `link::pack` has encoded.
    Packed(String),
    /// Tables that are too large for a link, and so are saved in this browser. `None` means the latest saved join.
    Saved(Option<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Watch,
    Practice,
    Compare,
    Calculator,
}

impl View {
    pub const ALL: [View; 4] = [View::Watch, View::Practice, View::Compare, View::Calculator];

    /// The words are published, so two of them differ from the views' names.
    fn word(self) -> &'static str {
        ["watch", "predict", "compare", "homework"][self as usize]
    }
}

/// A tool that is opened by a link on the start screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entrance {
    OwnData,
    PrepareClass,
}

impl Entrance {
    const ALL: [Entrance; 2] = [Entrance::OwnData, Entrance::PrepareClass];

    fn word(self) -> &'static str {
        ["data", "prepare"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub subject: Subject,
    pub entrance: Option<Entrance>,
    /// The id of the lesson that a packed scenario was derived from.
    pub lesson: Option<String>,
    /// A user's lesson or playlist, packed like a scenario. Lesson ids are looked up in it before the built-in lessons.
    pub own: Option<String>,
    /// The id of a ready lecture, which takes the place of `own`.
    pub lecture: Option<String>,
    /// The position of the playlist's slide that is shown, counted from 1 among its lessons and slides.
    pub slide: Option<usize>,
    /// A packed scenario that runs beside the subject.
    pub beside: Option<String>,
    /// How far a slide, or two runs side by side, have been shown.
    pub part: u32,
    /// The id of the saved lesson that is being written.
    pub write: Option<String>,
    pub step: u32,
    pub follow: Option<RowId>,
    pub view: View,
    /// The view of a query, if that is not the usual one: a lesson's own view, or else Plan.
    pub query_view: Option<QueryView>,
    /// A lab, packed like a scenario.
    pub lab: Option<String>,
    /// The id of the open task of the lab, or of the exercise or challenge in Practice.
    pub task: Option<String>,
    /// The random seed of the tables in Practice.
    pub seed: u32,
    /// The student's moves in Practice, encoded by `StudentWork::pack`.
    pub moves: Option<String>,
    /// Whether Compare shows its Cluster tab. `None` means the tab that has the scenario's algorithm.
    pub cluster: Option<bool>,
    pub slides: bool,
    /// The address of the query or the distributed join that the join was opened from. `join` is `Parent::index`.
    pub from: Option<Box<Address>>,
    pub join: usize,
    /// The cost of one index lookup (C) in the cost calculator, in hundredths of an I/O.
    pub index_cost: Option<u64>,
    /// The rest of the cost calculator's question, encoded by `CostQuestion::pack`.
    pub question: Option<String>,
    /// The textbook whose notation a lesson uses. Any other scenario names its own textbook.
    pub book: Option<Book>,
    pub language: Option<Language>,
    pub embed: bool,
    pub present: bool,
}

impl Address {
    /// Ignores any parameter that it does not understand, so that links from a later release still open.
    pub fn parse(fragment: &str) -> Address {
        let mut address = Address::default();
        for part in fragment.trim_start_matches('#').split('&') {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            let is_count = !value.is_empty() && value.bytes().all(|digit| digit.is_ascii_digit());
            let count = if is_count { value.parse().unwrap_or(u32::MAX) } else { 0 };
            match name {
                "example" => address.subject = Subject::Example(value.to_owned()),
                "s" => address.subject = Subject::Packed(value.to_owned()),
                "saved" => address.subject = Subject::Saved((!value.is_empty()).then(|| value.to_owned())),
                "open" => address.entrance = Entrance::ALL.into_iter().find(|entrance| entrance.word() == value),
                "lesson" => address.lesson = Some(value.to_owned()),
                "own" => address.own = Some(value.to_owned()),
                "lecture" => address.lecture = Some(value.to_owned()),
                "slide" => address.slide = Some(count as usize).filter(|&number| number > 0),
                "beside" => address.beside = Some(value.to_owned()),
                "part" => address.part = count,
                "write" => address.write = Some(value.to_owned()),
                "step" => address.step = count,
                "follow" => address.follow = parse_row(&value.replace("%3A", ":").replace("%3a", ":")),
                "seed" => address.seed = count,
                "lab" => address.lab = Some(value.to_owned()),
                "task" => address.task = Some(value.to_owned()),
                "moves" => address.moves = Some(value.to_owned()),
                "cluster" => address.cluster = is_count.then_some(count > 0),
                "slides" => address.slides = true,
                // The inner address has no `from` of its own, so a hostile link cannot nest them deeply.
                "from" if !value.contains("from=") => {
                    address.from = Some(Box::new(Address::parse(&value.replace('~', "&"))))
                }
                "join" => address.join = count as usize,
                "c" => address.index_cost = parse_hundredths(value).filter(|&cost| cost <= MOST_HUNDREDTHS),
                "q" => address.question = Some(value.to_owned()),
                "book" => address.book = Book::named(value),
                "view" => address.view = View::ALL.into_iter().find(|view| view.word() == value).unwrap_or_default(),
                "show" => address.query_view = QueryView::named(value),
                "lang" => address.language = Language::of_code(value),
                "present" => address.present = true,
                "embed" => address.embed = true,
                _ => {}
            }
        }
        address
    }

    pub fn fragment(&self) -> String {
        let subject = match &self.subject {
            Subject::Opening => None,
            Subject::Example(id) => Some(format!("example={id}")),
            Subject::Packed(packed) => Some(format!("s={packed}")),
            Subject::Saved(None) => Some("saved".to_owned()),
            Subject::Saved(Some(id)) => Some(format!("saved={id}")),
        };
        let parts = [
            subject,
            self.entrance.map(|entrance| format!("open={}", entrance.word())),
            self.lesson.as_ref().map(|id| format!("lesson={id}")),
            self.own.as_ref().map(|packed| format!("own={packed}")),
            self.lecture.as_ref().map(|id| format!("lecture={id}")),
            self.slide.map(|number| format!("slide={number}")),
            self.beside.as_ref().map(|packed| format!("beside={packed}")),
            (self.part > 0).then(|| format!("part={}", self.part)),
            self.write.as_ref().map(|id| format!("write={id}")),
            (self.step > 0).then(|| format!("step={}", self.step)),
            self.follow.and_then(row_name).map(|row| format!("follow={row}")),
            (self.view != View::Watch).then(|| format!("view={}", self.view.word())),
            self.query_view.map(|view| format!("show={}", view.word())),
            self.lab.as_ref().map(|packed| format!("lab={packed}")),
            self.task.as_ref().map(|id| format!("task={id}")),
            (self.seed > 0).then(|| format!("seed={}", self.seed)),
            self.moves.as_ref().map(|packed| format!("moves={packed}")),
            self.cluster.map(|is_on| format!("cluster={}", u8::from(is_on))),
            self.slides.then(|| "slides".to_owned()),
            self.from
                .as_ref()
                .map(|from| format!("from={}&join={}", from.fragment()[1..].replace('&', "~"), self.join)),
            self.index_cost.map(|cost| format!("c={}", hundredths(cost).replace(',', ""))),
            self.question.as_ref().map(|packed| format!("q={packed}")),
            self.book.map(|book| format!("book={}", book.word())),
            self.language.map(|language| format!("lang={}", language.code())),
            self.present.then(|| "present".to_owned()),
            self.embed.then(|| "embed".to_owned()),
        ];
        format!("#{}", parts.into_iter().flatten().collect::<Vec<_>>().join("&"))
    }
}

/// Returns a name such as `left:2`, or `None` for a result row.
pub fn row_name(row: RowId) -> Option<String> {
    Some(format!("{}:{}", row.side()?.field(), row.index()))
}

pub fn parse_row(name: &str) -> Option<RowId> {
    let (field, index) = name.split_once(':')?;
    let side = Side::BOTH.into_iter().find(|side| side.field() == field)?;
    Some(RowId::of(side, index.parse().ok().filter(|&index| index < limits::ROWS)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_reads_back_as_it_was_written() {
        for fragment in [
            "#example=rewind",
            "#example=rewind&step=3&follow=right:2",
            "#s=abc-_&lesson=grace&step=12&view=predict&seed=7&lang=ko&embed",
            "#example=own-1&own=abc-_&write=own-1&step=4",
            "#lecture=sql-joins&slide=3&part=1&present",
            "#example=grace&beside=abc-_&part=12",
            "#saved=19b5f3a&step=2",
            "#lab=abc-_&task=grace-2&lang=ko",
            "#open=prepare&lang=ko",
            "#s=abc&step=2&show=rows",
            "#s=abc&view=predict&task=grace&moves=abc&cluster=0&slides&from=s=def~lesson=order~step=9&join=2",
            "#saved&view=homework&c=2.2",
            "#example=grace&view=homework&c=1200.5&q=abc-_&book=garcia-molina",
        ] {
            assert_eq!(Address::parse(fragment).fragment(), fragment);
        }
    }

    #[test]
    fn a_step_beyond_any_run_is_the_end_and_nonsense_is_ignored() {
        assert_eq!(Address::parse("#step=99999999999999999999").step, u32::MAX);
        assert_eq!(Address::parse("#step=-3&view=x&lang=zz&later=1&&="), Address::default());
    }
}
