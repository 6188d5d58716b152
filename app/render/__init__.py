"""A Report as numbers, tables, charts, text, CSV, JSON and PDF. No statistics are worked out here."""
