"""From a file, a data frame or arrays to Cases: open a table, propose how to read it, and read it strictly."""
