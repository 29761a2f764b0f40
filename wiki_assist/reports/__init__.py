"""An article review as a record, and as a table, JSON, CSV or an HTML page."""
