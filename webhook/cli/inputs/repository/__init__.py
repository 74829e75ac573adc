"""Reads a repository as people keep one: manifests among templates, patches, charts and files of every other sort."""
