"""Bytes to a dataset in four stages: decode, find the table, choose columns, read values."""
