"""Charts: what each shows, and how any of them is drawn."""
