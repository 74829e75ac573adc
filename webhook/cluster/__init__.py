"""Talking to the API server: list and watch, live reads, the leader lease."""
