"""Items and a scorer to tidy tables, and the machinery that runs and verifies the notebooks."""
