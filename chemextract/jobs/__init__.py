"""Whole jobs on top of the pipeline: a table of compounds, and a safety screen."""
