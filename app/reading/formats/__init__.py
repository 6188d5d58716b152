"""Each file format, read into a DataTable. Nothing here judges what a column means.

opening.py picks the reader: text_table.py, json_table.py, parquet.py, workbook.py, statistics_file.py for SPSS
and Stata, or typed_table.py for data frames.
Text goes through decode.py, then layout.py finds its separator, header and totals, and text_table.py loads its rows.
"""
