"""The parts of compare.py: a module for each side, their common record, and the tables."""
