"""Notes pinned to elements: what one holds, how they are stored, and how they are written out."""
