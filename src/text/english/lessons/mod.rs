//! The course's text. Each figure in it is checked against a run, in `lessons/tests`.

mod hadoop;
mod hashing;
mod hive;
mod loops;
mod sorting;
mod spark;

pub use hadoop::HadoopLesson;
pub use hashing::HashLesson;
pub use hive::HiveLesson;
pub use loops::LoopLesson;
pub use sorting::SortLesson;
pub use spark::SparkLesson;
