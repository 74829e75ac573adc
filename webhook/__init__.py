"""All of usher that touches the world. Nothing here is public API: use the `usher` command."""

__version__ = "0.2.0"
