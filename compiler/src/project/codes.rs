//! The diagnostics of a project as a whole.

passlab_model::codes! {
    UNREADABLE_FILE = Pl 2050, Error, "A source does not exist, or cannot be read.";
    TOO_MUCH_CODE = Pl 2051, Error, "The shaders of a pipeline's passes are too large together.";
}
