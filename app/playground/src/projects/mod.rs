//! Opening and saving projects.

use crate::state::App;

#[derive(Clone, Copy, Default)]
pub struct Session {}

impl App {
    /// Stores the project, as a new draft if it came from a link or an example. Call it after each edit.
    pub fn save(self) {}

    pub fn save_on_request(self) {}
}
