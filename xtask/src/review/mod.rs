//! What an upgrade changes, for the person who reviews it.
