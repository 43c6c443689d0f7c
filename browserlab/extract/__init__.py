"""Pages into DataFrames."""
