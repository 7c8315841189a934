//! What the page's address names.

use leptos::prelude::window;
use wasm_bindgen::JsValue;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    /// The project that was open last, or else the first example.
    Home,
    Saved(String),
    Example(String),
    /// Anything else is read as a shared link, which may turn out to be damaged.
    Link(String),
}

impl Address {
    pub fn current() -> Self {
        let fragment = Some(window().location().hash().unwrap_or_default()).filter(|fragment| !fragment.is_empty());
        let stand_in = || window().history().ok()?.state().ok()?.as_string();
        Self::parse(&fragment.or_else(stand_in).unwrap_or_default())
    }

    fn parse(fragment: &str) -> Self {
        match fragment.split_once('=') {
            _ if fragment.is_empty() => Self::Home,
            Some(("#project", id)) => Self::Saved(id.to_owned()),
            Some(("#example", id)) => {
                let name = id.split(|it: char| !it.is_ascii_alphanumeric() && it != '-').next();
                let name = name.map(|name| name.trim_end_matches('-'));
                Self::Example(name.filter(|name| !name.is_empty()).unwrap_or(id).to_owned())
            }
            _ => Self::Link(fragment.to_owned()),
        }
    }

    pub fn fragment(&self) -> String {
        match self {
            Self::Home => "#".to_owned(),
            Self::Saved(id) => format!("#project={id}"),
            Self::Example(id) => format!("#example={id}"),
            Self::Link(fragment) => fragment.clone(),
        }
    }

    /// Short, but still its own: a link ends in a checksum.
    pub fn key(&self) -> String {
        let fragment = self.fragment();
        fragment[fragment.floor_char_boundary(fragment.len().saturating_sub(32))..].to_owned()
    }

    /// Shows it in the address bar, as a new entry of the history or in place of the present one.
    pub fn show(&self, new_entry: bool) {
        let Ok(history) = window().history() else { return };
        let write =
            if new_entry { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        _ = write(&history, &JsValue::NULL, "", Some(&self.fragment()));
    }

    /// If the present entry of the history is the home page, makes it remember what it showed. Otherwise Back would
    /// lead to the project that was open last, which is the one being left.
    pub fn stand_in_for_home(&self) {
        if let (Self::Home, Ok(history)) = (Self::current(), window().history()) {
            _ = history.replace_state(&self.fragment().into(), "");
        }
    }
}

/// Whether the address has a switch such as `?embed`.
pub fn has_switch(name: &str) -> bool {
    switch_value(name).is_some()
}

/// What follows the switch's `=`, which is empty if there is none.
pub fn switch_value(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// The playground's address, without switches or a fragment.
pub fn site_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().trim_end_matches("index.html").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fragment_that_is_not_ours_is_never_taken_for_the_home_page() {
        assert_eq!(Address::parse(""), Address::Home);
        assert_eq!(Address::parse("#project=a1"), Address::Saved("a1".to_owned()));
        assert_eq!(Address::parse("#example=x-ray%E3%80%82"), Address::Example("x-ray".to_owned()));
        assert_eq!(Address::parse("#example=x-ray--"), Address::Example("x-ray".to_owned()));
        for cut_off in ["#v", "#v1", "#v1=eN"] {
            assert_eq!(Address::parse(cut_off), Address::Link(cut_off.to_owned()));
        }
    }
}
