"""`make bench`: the figures of docs/performance.md. Linux only, with at least two cores."""
