"""Extraction at scale: on all cores, with progress, and resumable over many files."""
