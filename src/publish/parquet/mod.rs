use super::target::{Sent, Target};
use crate::progress::Watch;

pub fn open(_folder: &std::path::Path, _schema: &str, _memory: usize, _watch: &Watch) -> Sent<Box<dyn Target>> {
    todo!()
}
