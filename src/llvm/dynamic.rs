//! Loading and calling native code: plugins and evaluated functions.
