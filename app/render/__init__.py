"""Numbers, tables, charts and prose for people to read, and the formats of a report. It knows no single analysis."""
