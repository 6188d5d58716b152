"""From all that the user gave to one DataTable. Nothing here judges what a column means.

files.py finds the files in folders and archives, and sheets.py opens their tables. together.py puts those end to end
with stack.py, and beside a file of labels with join.py.
"""
