//! The format of shared links.
