"""Text to surprisal. Knows models and tokens; knows no experiment."""
