//! Each export is read back with a parser that did not write it, in the way that its importer reads it. Its answers are
//! compared with the printed key, which the sheets' own tests compare with the runs.

use crate::data::Choice;
use crate::scenario::Book;
use crate::study::sheets::{Brief, Export, ExportFormat, MOST_VARIANTS, Paper, Sheets, Topic};
use crate::text::Language;
use roxmltree::{Document, Node};
use std::collections::{HashMap, HashSet};
use std::io::{Cursor, read_to_string};

const SITE: &str = "https://db.example/";

/// A question as an LMS would store it.
#[derive(Debug)]
struct Imported {
    pool: String,
    text: String,
    solution: String,
    is_number: bool,
    /// Each answer, with its feedback if the answer is wrong.
    answers: Vec<(String, Option<String>)>,
    /// The feedback on any wrong answer.
    if_wrong: String,
}

impl Imported {
    fn right(&self) -> &str {
        let right: Vec<_> = self.answers.iter().filter(|(_, mistake)| mistake.is_none()).collect();
        assert_eq!(right.len(), 1, "{self:?}");
        &right[0].0
    }

    fn feedback_on(&self, answer: u64) -> &str {
        let found = self.answers.iter().find(|(text, _)| *text == answer.to_string());
        found.and_then(|(_, mistake)| mistake.as_deref()).unwrap_or_else(|| panic!("{answer}: {self:?}"))
    }
}

fn brief(topics: &[Topic], variants: u32) -> Brief {
    Brief { topics: topics.to_vec(), variants, ..Brief::default() }
}

fn export(format: ExportFormat, brief: &Brief, language: Language, site: &str) -> Vec<u8> {
    let mut export = Export::new(format, brief.clone(), language, site.into());
    while export.advance() {}
    export.finish()
}

fn all<'a, 'x>(node: Node<'a, 'x>, name: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

/// The text at the end of a path of child elements.
fn at(node: Node, path: &str) -> Option<String> {
    let end = path.split('/').try_fold(node, |node, name| node.children().find(|it| it.tag_name().name() == name))?;
    end.text().map(String::from)
}

/// The text that a browser shows for some HTML, whose tags must be balanced. A subscript is written as in `b_r`.
fn shown(html: &str) -> String {
    let xml = format!("<div>{}</div>", html.replace("<br>", "\n").replace("<sub>", "<sub>_"));
    Document::parse(&xml).unwrap().descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// The question's ID, and the question.
type Questions = HashMap<String, Imported>;

fn read_moodle(brief: &Brief, language: Language, site: &str) -> Questions {
    let xml = String::from_utf8(export(ExportFormat::Moodle, brief, language, site)).unwrap();
    let (document, mut pool, mut questions) = (Document::parse(&xml).unwrap(), None, Questions::new());
    assert!(document.root_element().has_tag_name("quiz"));
    for node in all(document.root(), "question") {
        let is_number = match node.attribute("type").unwrap() {
            "category" => {
                pool = at(node, "category/text");
                continue;
            }
            "numerical" => true,
            "multichoice" => false,
            other => panic!("{other}"),
        };
        assert!(at(node, "name/text").is_some() && (is_number || at(node, "single").unwrap() == "true"));
        let answer = |answer: Node| {
            let mistake = at(answer, "feedback/text");
            assert_eq!(answer.attribute("fraction"), Some(if mistake.is_some() { "0" } else { "100" }));
            assert!(!is_number || at(answer, "tolerance").unwrap() == "0");
            (at(answer, "text").unwrap(), mistake)
        };
        let question = Imported {
            pool: pool.clone().unwrap(),
            text: at(node, "questiontext/text").unwrap(),
            solution: at(node, "generalfeedback/text").unwrap(),
            is_number,
            answers: all(node, "answer").map(answer).collect(),
            if_wrong: String::new(),
        };
        assert!(questions.insert(at(node, "idnumber").unwrap(), question).is_none());
    }
    questions
}

/// Returns the quiz's title and its questions.
fn read_qti(brief: &Brief, language: Language, site: &str) -> (String, Questions) {
    let mut zip = zip::ZipArchive::new(Cursor::new(export(ExportFormat::Qti, brief, language, site))).unwrap();
    let mut read = |path: &str| read_to_string(zip.by_name(path).unwrap()).unwrap();
    let manifest = read("imsmanifest.xml");
    let manifest = Document::parse(&manifest).unwrap();
    let paths: Vec<_> = all(manifest.root(), "file").map(|file| file.attribute("href").unwrap()).collect();
    let (quiz, settings) = (read(paths[0]), read(paths[1]));
    let (quiz, settings) = (Document::parse(&quiz).unwrap(), Document::parse(&settings).unwrap());
    let assessment = all(quiz.root(), "assessment").next().unwrap();
    let [id, title] = ["ident", "title"].map(|name| assessment.attribute(name).unwrap());
    // Canvas looks for the settings in the folder that has the quiz's ID as its name.
    assert_eq!(paths[1], format!("{id}/assessment_meta.xml"));
    assert_eq!(at(settings.root_element(), "title").unwrap(), title);
    let question = |item: Node| {
        let own_id = item.attribute("ident").unwrap().strip_prefix(&format!("{id}-")).unwrap();
        (own_id.to_owned(), read_item(item))
    };
    (title.to_owned(), all(assessment, "item").map(question).collect())
}

fn read_item(item: Node) -> Imported {
    let group = item.parent().unwrap();
    assert_eq!(at(group, "selection_ordering/selection/selection_number").unwrap(), "1");
    let feedback = |id: &str| {
        let node = all(item, "itemfeedback").find(|node| node.attribute("ident") == Some(id))?;
        assert!(all(item, "displayfeedback").any(|node| node.attribute("linkrefid") == Some(id)));
        at(node, "flow_mat/material/mattext")
    };
    let is_number = at(item, "itemmetadata/qtimetadata/qtimetadatafield/fieldentry").unwrap() == "numerical_question";
    let answers = if is_number {
        // Canvas takes every number in a condition as a right answer, and does not look at the score.
        let numbers = ["varequal", "vargte", "varlte"].into_iter().flat_map(|name| all(item, name));
        let numbers: HashSet<_> = numbers.map(|node| node.text().unwrap().to_owned()).collect();
        numbers.into_iter().map(|number| (number, None)).collect()
    } else {
        let choice = |label: Node| {
            let id = label.attribute("ident").unwrap();
            let rule =
                all(item, "respcondition").find(|&rule| at(rule, "conditionvar/varequal").as_deref() == Some(id));
            let mistake = all(rule.unwrap(), "displayfeedback").find_map(|node| feedback(node.attribute("linkrefid")?));
            assert_eq!(at(rule.unwrap(), "setvar").as_deref(), mistake.is_none().then_some("100"));
            (at(label, "material/mattext").unwrap(), mistake)
        };
        all(item, "response_label").map(choice).collect()
    };
    Imported {
        pool: group.attribute("title").unwrap().to_owned(),
        text: at(item, "presentation/material/mattext").unwrap(),
        solution: feedback("general_fb").unwrap(),
        is_number,
        answers,
        if_wrong: feedback("general_incorrect_fb").unwrap_or_default(),
    }
}

fn read_csv(brief: &Brief, language: Language, site: &str) -> Vec<HashMap<String, String>> {
    let bytes = export(ExportFormat::Csv, brief, language, site);
    assert!(bytes.starts_with("\u{feff}".as_bytes()));
    csv::Reader::from_reader(&bytes[..]).deserialize().map(Result::unwrap).collect()
}

/// The HTML of each part of the printed key, from its answer onwards.
fn printed_parts(brief: &Brief, language: Language) -> Vec<String> {
    let mut sheets = Sheets::new(brief.clone(), language, SITE.into());
    while !sheets.is_whole() {
        sheets.add_variant();
    }
    sheets.html(Paper::Key).split("<b class=\"answer\">").skip(1).map(String::from).collect()
}

fn check_formats_agree(brief: &Brief, language: Language) {
    let (moodle, (_, canvas)) = (read_moodle(brief, language, SITE), read_qti(brief, language, SITE));
    let (rows, printed) = (read_csv(brief, language, SITE), printed_parts(brief, language));
    assert_eq!([moodle.len(), canvas.len(), rows.len()], [printed.len(); 3]);
    let mut pools: HashMap<_, HashSet<_>> = HashMap::new();
    for (row, printed) in rows.iter().zip(&printed) {
        let (question, item, answer) = (&moodle[&row["id"]], &canvas[&row["id"]], &row["answer"]);
        assert_eq!(*answer, shown(printed.split_once("</b>").unwrap().0));
        assert_eq!(question.is_number, !row["number"].is_empty());
        if question.is_number {
            let digits: String = answer.chars().filter(char::is_ascii_digit).collect();
            assert_eq!([question.right(), &row["number"]], [&digits; 2]);
            let mut mistakes = question.answers.iter().filter_map(|(_, mistake)| mistake.as_ref());
            assert!(mistakes.all(|mistake| item.if_wrong.contains(mistake)));
        } else {
            assert_eq!(question.answers, item.answers);
            match row["topic"].as_str() {
                "choose-algorithm" => {
                    let name = answer.split_once(',').unwrap().0.to_lowercase();
                    assert!(question.right().to_lowercase().starts_with(&name), "{name}: {question:?}");
                }
                _ => assert_eq!(shown(question.right()), *answer),
            }
        }
        assert_eq!((question.right(), question.is_number), (item.right(), item.is_number));
        assert_eq!((shown(&question.text), &question.solution), (shown(&item.text), &item.solution));
        assert!(question.pool.ends_with(&format!("/{}", item.pool)) && !question.text.contains("href"));

        let different: HashSet<_> = question.answers.iter().map(|(text, _)| shown(text)).collect();
        assert!(different.len() == question.answers.len() && different.len() > 1, "{question:?}");
        assert!(different.iter().all(|text| !text.is_empty()) && shown(&question.solution).contains(answer));
        for link in row["links"].lines().map(|link| format!("href=\"{}\"", link.replace('&', "&amp;"))) {
            assert!(printed.contains(&link) && question.solution.contains(&link));
        }
        pools.entry(&item.pool).or_default().insert(&question.text);
    }
    assert!(pools.values().all(|texts| texts.len() == brief.variants as usize));
}

#[test]
fn every_format_has_the_answers_and_links_of_the_printed_key() {
    for (seed, &book) in (0..).zip(Book::ALL) {
        for language in Language::ALL {
            check_formats_agree(&Brief { book, seed, ..brief(Topic::ALL, 12) }, language);
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_question_of_the_largest_bank_has_a_wrong_answer() {
    let questions = read_moodle(&brief(Topic::ALL, MOST_VARIANTS), Language::English, SITE);
    let without: Vec<_> = questions.iter().filter(|(_, question)| question.answers.len() < 2).collect();
    assert!(without.is_empty(), "{without:?}");
}

#[test]
fn a_wrong_value_has_the_feedback_of_the_mistake_that_gives_it() {
    let questions = read_moodle(&brief(&[Topic::CountHash, Topic::SqlJoins], 5), Language::English, SITE);
    for variant in 1..=5 {
        // GRACE hash join costs 3(M + N), of which M + N is for reading the partitions.
        let grace = &questions[&format!("count-hash-p1-v{variant}")];
        let pages = grace.right().parse::<u64>().unwrap() / 3;
        assert!(grace.feedback_on(2 * pages).contains("you omit the cost of reading the partitions"));
        assert!(grace.feedback_on(5 * pages).contains("you count one extra pass"));
        // Each table has one NULL.
        let inner = &questions[&format!("sql-joins-p1-v{variant}")];
        assert!(inner.feedback_on(inner.right().parse::<u64>().unwrap() + 1).contains("NULL equals NULL"));
    }
}

#[test]
fn the_right_choice_has_no_fixed_position_and_no_fixed_value() {
    let topics = [Topic::TraceMerge, Topic::SqlSubqueries, Topic::Spark];
    let (_, questions) = read_qti(&brief(&topics, 40), Language::English, SITE);
    for pool in ["trace-merge-p1", "sql-subqueries-p3", "spark-p1"] {
        let pool = || questions.iter().filter(|(id, _)| id.starts_with(pool)).map(|(_, question)| question);
        let positions: HashSet<_> = pool().map(|it| it.answers.iter().position(|answer| answer.1.is_none())).collect();
        assert!(positions.len() >= 3 && pool().map(Imported::right).collect::<HashSet<_>>().len() >= 3);
    }
}

#[test]
fn a_title_stays_text() {
    // Each case has a title, and its forms in a Moodle category's path, in Canvas and in the CSV.
    let cases = [
        ("=1+1", "=1+1", "=1+1", "'=1+1"),
        ("<b>&\"", "&lt;b&gt;&amp;\"", "<b>&\"", "<b>&\""),
        ("]]>", "]]&gt;", "]]>", "]]>"),
        ("\t@a\0b\x1b\r\n주", "@a b   주", "@a b   주", "'@a b   주"),
        ("a\u{ffff}b", "a b", "a b", "a\u{ffff}b"),
        ("/I/O/", " //I//O// ", "/I/O/", "/I/O/"),
        (" ", "JoinScope", "JoinScope", ""),
    ];
    for (title, in_moodle, in_canvas, in_csv) in cases {
        let (brief, site) = (Brief { title: title.into(), ..brief(&[Topic::ChooseAlgorithm], 1) }, "=\x01\"<]]>");
        let question = &read_moodle(&brief, Language::English, site)["choose-algorithm-p1-v1"];
        assert_eq!(question.pool, format!("$course$/top/{in_moodle}/Choosing a join algorithm"));
        assert!(question.solution.contains("href=\"= &quot;&lt;]]>#s="));
        assert_eq!(read_qti(&brief, Language::English, site).0, in_canvas);
        let row = &read_csv(&brief, Language::English, site)[0];
        assert!(row["title"] == in_csv && row["links"].starts_with("'="), "{row:?}");
    }
}

#[test]
fn a_long_title_is_cut_to_what_an_lms_stores() {
    let brief = Brief { title: "한&".repeat(200), ..brief(&[Topic::ChooseAlgorithm], 1) };
    let pool = &read_moodle(&brief, Language::English, SITE)["choose-algorithm-p1-v1"].pool;
    assert_eq!(pool.split('/').nth(2).unwrap(), "한&amp;".repeat(42) + "한");
    assert_eq!(read_qti(&brief, Language::English, SITE).0.chars().count(), 255);
}

#[test]
fn the_same_brief_gives_the_same_bytes() {
    for &format in ExportFormat::ALL {
        let [one, other] = [(); 2].map(|()| export(format, &Brief::default(), Language::English, SITE));
        assert_eq!(one, other);
    }
}
