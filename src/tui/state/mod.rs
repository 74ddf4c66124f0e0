//! What outlives any one screen or dialog.
//!
//! `context` has the `Context` that every view is handed: the catalog, the draft, the jobs and the notice. It also has
//! the `View` trait. A view cannot reach the app or the terminal, so it leaves an `Action` for the one ("open this
//! dialog") or an `Effect` for the other ("copy this text") in the context.
//!
//! `loading` is the load that runs in the background, and `typed_ahead` the keys that wait for an earlier key's work.

pub mod context;
pub mod loading;
pub mod typed_ahead;
