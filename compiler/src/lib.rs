//! Project files in; diagnostics, editor answers and compiled pipelines out.
