"""`Tab` and its methods, a file for each subject."""
