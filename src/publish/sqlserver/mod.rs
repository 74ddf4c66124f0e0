use super::target::{Sent, Target};
use crate::progress::Watch;

pub fn open(_url: &str, _schema: &str, _watch: &Watch) -> Sent<Box<dyn Target>> {
    todo!()
}
