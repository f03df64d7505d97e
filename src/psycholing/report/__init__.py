"""Stored runs, statistics, plots and tables. Nothing here imports torch."""
