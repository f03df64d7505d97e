"""Files to items: readers, suites and formulas, pinned downloads and the built-in sets."""
