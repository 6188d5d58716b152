"""The tables of a report. The page, the text, the CSV and the PDF all print these same tables."""
