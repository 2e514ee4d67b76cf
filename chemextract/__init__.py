"""Chemicals, diseases, their ids and adverse effects, from papers, patents and clinical notes."""
