"""Writes what derives from the command table. Run it with scripts/generate."""
