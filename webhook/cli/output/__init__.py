"""Showing what a command found."""
