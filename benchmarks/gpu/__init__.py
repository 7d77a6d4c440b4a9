"""The runner of a pack. These modules travel with it, and need only Python's own library."""
