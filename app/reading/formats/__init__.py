"""Each file format, read into a Table. Nothing here judges what a column means."""
