"""Numbers, tables, charts and prose for people to read. It knows no single analysis."""
