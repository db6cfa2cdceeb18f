//! The checks behind the fuzz targets and their seeded tests.
