//! Reads and writes models, images and zip archives.
