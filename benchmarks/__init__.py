"""Measurements of speed, load and coverage. Run them through the Makefile."""
