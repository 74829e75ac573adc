"""How Volcano's programs read their flags and files."""
