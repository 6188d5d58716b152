"""A whole report in each of its formats."""
