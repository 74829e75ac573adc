"""One module for each value of `-o`. Each has `render(report)`, and escapes what its format needs escaped."""
