"""From a DataTable to Cases: a role for each column, a side for each label, and the doubts about them."""
