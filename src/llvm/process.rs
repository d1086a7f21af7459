//! Child processes that contain a crash.
